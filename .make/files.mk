.PHONY: bench-search

bench-search: ## Searching a tree of 50,000 files, against ripgrep
	go test ./agent/files -run '^$$' -bench '^BenchmarkSearch$$' -benchtime 9x
