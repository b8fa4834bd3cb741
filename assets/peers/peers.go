// Package peers holds the built-in peer profiles, and the hooks that they hand
// to a CLI at launch.
package peers

import "embed"

// Profiles has one TOML file for each built-in profile.
//
//go:embed *.toml
var Profiles embed.FS
