//go:build !amd64

package pty

var oldCalls map[int]int
