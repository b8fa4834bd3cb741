.PHONY: bench-cards
bench-cards:
	go test ./ui/cards -run '^$$' -bench . -count 3
