package cli

type peerCmds struct{}
