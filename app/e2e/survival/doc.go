// Package survival holds tests only. They kill the real program, spoil its home and
// wear it out, and check that nothing is lost or left behind. "make test-survival"
// runs them at full size.
package survival
