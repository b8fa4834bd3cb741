.PHONY: bench-cards
bench-cards: ## Scrolling 5,000 cards against 50
	go test ./ui/cards -run '^$$' -bench . -benchmem -count 3
