// Package e2e holds only tests: one user's scenario each, on the real program with real shells.
package e2e
