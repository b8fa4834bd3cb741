.PHONY: bench-review test-worktrees

bench-review: ## Scrolling a 20,000-line diff, against a 200-line one
	go test ./ui/review -run '^$$' -bench Scroll -benchtime 2000x

test-worktrees: ## 300 random histories of edits, conflicts, kills and removals, in which no line may be lost
	go test -count=1 -timeout 60m ./bridge/worktree -run NoLineIsEverLost -rapid.checks 300
