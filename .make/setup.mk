# What set-up fetches lives in the user's cache folder, shared by all checkouts.
export PATH := $(PATH):$(shell .make/setup.sh where)/bin

.PHONY: run build-setup test-setup bundle

run: build-setup ## Set everything up and open the window; with no display, run an example goal
	@$(MAKE) --no-print-directory build
	@.make/run.sh

build-setup:
	@.make/setup.sh build

test-setup: ## Install all that the tests need
	@.make/setup.sh build test
	@! command -v npm >/dev/null || $(MAKE) --no-print-directory peer-clis

bundle: build-setup ## Gather the app, Ollama and MODEL (default: the one in use) in dist/agentzero-bundle
	@$(MAKE) --no-print-directory build
	@.make/bundle.sh

export MODEL BUNDLE
