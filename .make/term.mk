.PHONY: bench-terminal

bench-terminal: build ## The window beside Alacritty, xterm and an empty Fyne window, under Xvfb
	go build -o bin/empty-window ./ui/term/bench/empty
	go build -o bin/bench-terminal ./ui/term/bench
	bin/bench-terminal $(BENCH_FLAGS)
