package ollama

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// Install is an Ollama program on this machine.
type Install struct {
	Program string
	// Store is set in a bundle, which carries its own models.
	Store string
}

// Find looks beside exe, on PATH, in the platform's install folders, and last
// for the copy that "make run" fetched. Program is empty if there is none.
func Find(exe string) Install {
	bundle := filepath.Dir(exe)
	if program := firstProgram(filepath.Join(bundle, "ollama", "bin", "ollama"), filepath.Join(bundle, "ollama", "ollama")); program != "" {
		if _, err := os.Stat(filepath.Join(bundle, "models")); err != nil {
			return Install{Program: program}
		}
		return Install{program, filepath.Join(bundle, "models")}
	}
	places := append([]string{"ollama"}, installPlaces(runtime.GOOS, os.Getenv)...)
	if cache, err := os.UserCacheDir(); err == nil {
		places = append(places, filepath.Join(cache, "agentzero", "ollama", "bin", "ollama"))
	}
	return Install{Program: firstProgram(places...)}
}

// installPlaces matters because an app that is double-clicked gets a bare PATH.
func installPlaces(goos string, env func(string) string) []string {
	const inApp = "Applications/Ollama.app/Contents/Resources/ollama"
	switch goos {
	case "windows":
		return []string{env("LOCALAPPDATA") + `\Programs\Ollama\ollama.exe`, env("ProgramFiles") + `\Ollama\ollama.exe`}
	case "darwin":
		return []string{"/" + inApp, env("HOME") + "/" + inApp, "/opt/homebrew/bin/ollama", "/usr/local/bin/ollama"}
	}
	return []string{"/usr/local/bin/ollama", "/usr/bin/ollama", env("HOME") + "/.local/bin/ollama", "/snap/bin/ollama", "/home/linuxbrew/.linuxbrew/bin/ollama"}
}

func firstProgram(places ...string) string {
	for _, place := range places {
		if program, err := exec.LookPath(place); err == nil {
			return program
		}
	}
	return ""
}
