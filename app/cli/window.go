package cli

type windowCmd struct {
	sessionFlags
}
