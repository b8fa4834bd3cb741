package prefs

import (
	"strings"
	"time"

	"agentzero/bridge/phrase"
)

// Duration is written as "30s" or "2h".
type Duration time.Duration

// String leaves out the zero units that time.Duration prints.
func (d Duration) String() string {
	s := time.Duration(d).String()
	if strings.HasSuffix(s, "m0s") {
		s = strings.TrimSuffix(s, "0s")
	}
	if strings.HasSuffix(s, "h0m") {
		s = strings.TrimSuffix(s, "0m")
	}
	return s
}

// MarshalText implements encoding.TextMarshaler.
func (d Duration) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText takes any letter case and spacing.
func (d *Duration) UnmarshalText(text []byte) error {
	parsed, err := time.ParseDuration(strings.ToLower(strings.Join(strings.Fields(string(text)), "")))
	if err != nil {
		return phrase.Errorf("settings.must_length_time_like", `must be a length of time, like "30s", "5m" or "2h"`)
	}
	*d = Duration(parsed)
	return nil
}
