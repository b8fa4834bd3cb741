package cli

type modelCmd struct{}
