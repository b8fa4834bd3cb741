package cli

type historyCmd struct{}
