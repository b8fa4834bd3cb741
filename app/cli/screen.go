package cli

type screenCmd struct{}
