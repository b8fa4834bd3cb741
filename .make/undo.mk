.PHONY: bench-undo

bench-undo: ## A checkpoint of an unchanged 50,000-file tree, against git status; and a step in a tiny folder
	go test ./agent/undo -run '^$$' -bench Checkpoint -benchtime 15x
	go test ./agent/undo -run '^$$' -bench TinyStep -benchtime 1000x
