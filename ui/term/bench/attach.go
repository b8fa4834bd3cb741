//go:build linux

package main

import (
	"fmt"
	"syscall"
	"time"
)

// attach times a new window on an engine with 20 full tabs, and then that engine's rest.
func (b *bench) attach() {
	const tabs, span = 20, 10 * time.Second
	first := b.open("raster", tabs)
	for _, c := range append(first.hidden, first.shown) {
		c.print("log", 4)
	}
	first.shown.ask("echo")
	engine := first.engine()
	first.closeWindow()

	took := samples{}
	for round := range 2**rounds + 1 {
		for _, name := range []string{"empty", "raster"} {
			t := &terminal{name: name, cmd: b.prepare(name)}
			if ours(name) {
				t.cmd.Args = t.cmd.Args[:len(t.cmd.Args)-2] // no further tab
			}
			watch("a clear display", time.Millisecond, func() bool { return b.display.find(inks[0]) < 0 })
			start := time.Now()
			check(t.cmd.Start())
			watch(name+"'s screen", 2*time.Millisecond, func() bool { return b.display.find(inks[0]) >= 0 })
			if round > 0 { // the first fills the caches
				took.add(name, time.Since(start).Seconds()*1000)
			}
			t.closeWindow()
		}
	}
	empty := took.median("empty")
	b.row("Attach to 20 tabs with full scrollback", "%.0f ms", took, verdict(took.median("raster")/empty, 2, fmt.Sprintf("%%.2fx an empty window's %.0f ms", empty)))

	time.Sleep(span)
	before := cpuOf(engine)
	time.Sleep(span)
	percent := samples{"raster": {100 * (cpuOf(engine) - before) / span.Seconds()}}
	b.row("Idle engine, 20 tabs", "%.3f%%", percent, verdict(percent.median("raster"), 0.1, "%.3f%% of a core"))
	quit := command(first.cmd.Path, "quit")
	quit.Env = first.cmd.Env
	check(quit.Run())
}

// stuck floods a tab whose window has been stopped, and so reads nothing.
func (b *bench) stuck() {
	times, growth := samples{}, samples{}
	for range *rounds {
		t := b.open("raster", 1)
		watched, before := t.shown.print("log", 100), status(t.engine(), "VmHWM:")
		check(t.cmd.Process.Signal(syscall.SIGSTOP))
		times.add("raster", t.shown.print("log", 100)/watched)
		growth.add("raster", status(t.engine(), "VmHWM:")/before)
		check(t.cmd.Process.Signal(syscall.SIGCONT))
		t.close()
	}
	b.row("100 MB with the window stopped: time, over that with it running", "%.2fx", times, verdict(times.median("raster"), 1, "%.2fx"))
	b.row("the engine's peak memory, likewise", "%.2fx", growth, verdict(growth.median("raster"), 1, "%.3fx"))
}
