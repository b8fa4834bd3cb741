# Each area keeps its own targets in .make. "make help" lists them.
.PHONY: build test lint bench bench-wake bench-cache fuzz help

build: build-setup ## Build bin/agentzero
	go build -o bin/agentzero .

include $(wildcard .make/*.mk)

# Many tests only wait for a real program, so more of them run at once than there are cores.
test: export RAPID_SEED ?= 20261225
test: test-setup ## Install what the tests need, then lint and test everything
	@$(MAKE) --no-print-directory lint
	go test -race -timeout 30m -parallel 4 ./...

lint: ## Lint all code, and check that it builds without the window
	@.make/setup.sh lint
	golangci-lint run
	CGO_ENABLED=0 go vet -tags nogui .

bench: ## Run every benchmark; docs/performance.md has the figures
	@for target in $(shell sed -n 's/^\(bench-[a-z]*\):.*/\1/p' $(MAKEFILE_LIST)); do $(MAKE) --no-print-directory $$target || exit; done

bench-wake: ## From a command's end to the next model request, against tmux wait-for
	go test ./app/e2e -run '^$$' -bench '^BenchmarkWakeUp' -benchtime 300x

bench-cache: ## Prompt evaluation on a real Ollama, cached against uncached
	go test ./app/eval -run '^$$' -bench PromptCache -benchtime 5x

FUZZTIME ?= 30s
fuzz: ## Fuzz each parser for FUZZTIME
	@git grep -o '^func Fuzz[A-Za-z]*' -- '*_test.go' | while IFS=': ' read -r file _ name; do \
		go test "./$$(dirname $$file)" -run '^$$' -fuzz "^$$name$$" -fuzztime $(FUZZTIME) || exit; done

help: ## List the targets
	@sed -n 's/^\([a-z-]*\):.*## \(.*\)/\1\t\2/p' $(MAKEFILE_LIST) | sort | expand -t 16
