// Package shell holds the snippets that integrate each shell with its tab.
// Package bridge/shell describes what they say to it.
package shell

import "embed"

// Snippets are text/template files, filled in for each tab.
//
//go:embed init.* *.sh
var Snippets embed.FS
