//go:build linux

package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"
)

const frame = 1000.0 / 60 // milliseconds

func (b *bench) painters() []string {
	return slices.DeleteFunc(slices.Clone(b.terminals), func(name string) bool { return !ours(name) })
}

func (b *bench) flood() {
	log, korean, redraw, peak := samples{}, samples{}, samples{}, samples{}
	for round := range *rounds {
		log.add("bare", bare("log", 20))
		for _, name := range b.terminals {
			if round > 0 && name == "xterm" {
				continue // it takes longer than all the others together
			}
			t := b.open(name, 1)
			log.add(name, t.shown.print("log", 20))
			peak.add(name, t.peak())
			korean.add(name, t.shown.print("korean", 20))
			redraw.add(name, t.shown.print("redraw", 20))
			t.close()
		}
	}
	against := func(s samples, bar float64) string {
		return verdict(s.median("raster")/s.median("alacritty"), bar, "%.2fx Alacritty")
	}
	b.row("20 MB coloured log", "%.2f s", log, against(log, 0.5))
	b.row("20 MB Korean log", "%.2f s", korean, against(korean, 0.5))
	b.row("20 MB of full-screen redraws", "%.2f s", redraw, against(redraw, 0.5))
	fmt.Printf("| The log through a bare PTY, unread |%s %.2f s, or %.2fx Alacritty |\n",
		strings.Repeat(" |", len(b.terminals)), log.median("bare"), log.median("bare")/log.median("alacritty"))
	b.row("Peak memory after the log", "%.0f MB", peak, against(peak, 1.5))
}

// long prints 20 MB and then 200 MB in one window, so that only growth can raise the peak.
func (b *bench) long() {
	took, times, growth := samples{}, samples{}, samples{}
	for round := range *rounds {
		for _, name := range b.terminals {
			if round > 0 && name != "raster" {
				continue
			}
			t := b.open(name, 1)
			short, before := t.shown.print("log", 20), t.peak()
			long := t.shown.print("log", 200)
			took.add(name, long)
			times.add(name, long/short)
			growth.add(name, t.peak()/before)
			t.close()
		}
	}
	b.row("200 MB log", "%.1f s", took, "")
	b.row("its time, over 20 MB's", "%.1fx", times, verdict(times.median("raster"), 11, "%.1fx"))
	b.row("its peak memory, over 20 MB's", "%.2fx", growth, verdict(growth.median("raster"), 1, "%.2fx"))
}

func (b *bench) tabs() {
	each := samples{}
	for _, name := range b.painters() {
		peak := func(tabs int) float64 {
			t := b.open(name, tabs)
			defer t.close()
			for _, c := range append(t.hidden, t.shown) {
				c.print("log", 4)
			}
			return t.peak()
		}
		each.add(name, (peak(10)-peak(1))/9)
	}
	b.row("Each further tab, scrollback full", "%.1f MB", each, verdict(each.median("raster"), 15, "%.1f MB"))
}

func (b *bench) echo() {
	quiet, flooded := samples{}, samples{}
	for _, name := range b.terminals {
		tabs := 1
		if ours(name) {
			tabs = 2
		}
		t := b.open(name, tabs)
		t.shown.ask("echo")
		quiet[name] = b.typeKeys()
		for _, c := range t.hidden {
			c.ask("flood")
			flooded[name] = b.typeKeys()
		}
		t.close()
	}
	tail := func(s samples) string { return fmt.Sprintf("95th percentile %.1f ms", s.quantile("raster", 0.95)) }
	b.row("Key to painted echo", "%.1f ms", quiet, verdict(quiet.median("raster")/quiet.median("alacritty"), 2, "%.2fx Alacritty")+"; "+tail(quiet))
	b.row("while another tab floods", "%.1f ms", flooded, verdict(flooded.median("raster")/frame, 2, "%.1f frames")+"; "+tail(flooded))
}

// typeKeys returns the milliseconds from each of many keys to its colour on the display.
func (b *bench) typeKeys() (times []float64) {
	const keys = 60
	typist := command("xdotool", "-")
	script := must(typist.StdinPipe())
	check(typist.Start())
	pixel := -1
	watch("the first swatch", time.Millisecond, func() bool { pixel = b.display.find(inks[0]); return pixel >= 0 })
	for i := 1; i <= keys; i++ {
		time.Sleep(80*time.Millisecond + rand.N(40*time.Millisecond)) // out of step with the frames
		must(fmt.Fprintln(script, "key --delay 0 a"))
		took := watch("an echo", 250*time.Microsecond, func() bool { return b.display.at(pixel) == inks[i%2] })
		times = append(times, took.Seconds()*1000)
	}
	check(script.Close())
	check(typist.Wait())
	return times
}

// idle runs the windows side by side, so that they see the same machine.
func (b *bench) idle() {
	const span = 5 * time.Second
	windows, percent := map[string]*terminal{"empty": b.open("empty", 0)}, samples{}
	for _, name := range b.painters() {
		windows[name] = b.open(name, 10)
	}
	time.Sleep(span)
	for range *rounds {
		before := map[string]float64{}
		for name, t := range windows {
			before[name] = t.cpu()
		}
		time.Sleep(span)
		for name, t := range windows {
			percent.add(name, 100*(t.cpu()-before[name])/span.Seconds())
		}
	}
	for _, t := range windows {
		t.close()
	}
	b.row("Idle CPU, 10 tabs, with the engine", "%.2f%%", percent,
		verdict(percent.median("raster"), 0.3, "%.2f%% of a core")+fmt.Sprintf("; an empty Fyne window takes %.2f%%", percent.median("empty")))
}

// launch times the first prompt on the display, and then checks that keys reach its shell.
func (b *bench) launch() {
	took := samples{}
	for _, name := range b.painters() {
		b.forgetTabs(name)
	}
	for round := range 2**rounds + 1 {
		for _, name := range append([]string{"empty"}, b.terminals...) {
			t := &terminal{name: name, cmd: b.prepare(name)}
			watch("a clear display", time.Millisecond, func() bool { return b.display.find(inks[0]) < 0 })
			start := time.Now()
			check(t.cmd.Start())
			watch(name+"'s prompt", 2*time.Millisecond, func() bool { return b.display.find(inks[0]) >= 0 })
			if round > 0 { // the first fills the caches
				took.add(name, time.Since(start).Seconds()*1000)
			}
			if t.focus(); name != "empty" {
				xdotool("type", "g\r")
				watch(name+"'s second prompt", 2*time.Millisecond, func() bool { return b.display.find(inks[1]) >= 0 })
			}
			t.close()
		}
	}
	empty := took.median("empty")
	b.row("Launch to a shell's prompt", "%.0f ms", took, verdict(took.median("raster")/empty, 1.5, fmt.Sprintf("%%.2fx an empty window's %.0f ms", empty)))
}
