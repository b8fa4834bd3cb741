.PHONY: peer-clis test-peers bench-peers

# The real AI CLIs that `make test` drives.
peer-clis:
	@[ "$$(uname)" != Linux ] || .make/clis.sh claude codex

test-peers: ## Drive all four real AI CLIs, fresh from npm, against our own model server
	.make/clis.sh claude codex gemini opencode
	AGENTZERO_TEST_CLIS="claude codex gemini opencode" go test -count=1 -timeout 20m -v -run TestRealCLI ./bridge/stage ./app/e2e

bench-peers: ## From a peer's status change to the next model request, against a shell job's end
	go test -run '^$$' -bench PeerWakeUp -benchtime 400x ./app/e2e
