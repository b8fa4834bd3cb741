package words

import "time"

// Span is a time that is over.
func Span(d time.Duration) string {
	switch {
	case d < time.Second:
		return T("%d ms", d.Milliseconds())
	case d < 10*time.Second:
		return T("%.1f s", d.Seconds())
	case d < time.Minute:
		return T("%d s", int(d.Seconds()))
	}
	return T("%d min %d s", int(d.Minutes()), int(d.Seconds())%60)
}
