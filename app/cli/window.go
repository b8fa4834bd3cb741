package cli

type windowCmd struct{}
