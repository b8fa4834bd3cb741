.PHONY: bench-jobs
bench-jobs: ## A flood through a tab against a bare terminal, and a job's round trip in each shell
	go test ./bridge/stage -run '^$$' -bench Flood -benchtime 10x
	go test ./bridge/stage -run '^$$' -bench Job -benchtime 500x
