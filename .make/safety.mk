.PHONY: test-survival bench-journal

test-survival: ## Kill the program 100 times and the window 200 times, soak it with 1,000 runs, and try the policy on 3,000 generated commands
	go test -count=1 -timeout 30m -v ./app/e2e/survival -kills 100 -runs 1000
	go test -count=1 -timeout 30m -v -run KillsOfTheWindow ./app/desktop -kills 200
	go test -count=1 -timeout 30m -run RealShells ./agent/policy -trials 1000

bench-journal: ## Launch and search with 1,000 and with 10,000 runs stored
	go test -run '^$$' -bench JournalSize -benchtime 31x ./app/e2e/survival
