// Package skill holds the skill that teaches an AI CLI to report to us.
package skill

import _ "embed"

// Name is the skill's name, and its folder's.
const Name = "agent-zero"

// Text is its SKILL.md.
//
//go:embed SKILL.md
var Text []byte
