package policy

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agentzero/agent/secret"
)

const (
	// vaultNames are the stores of keys in a home folder.
	vaultNames list = `.ssh .gnupg .aws .azure .kube .docker .oci .netrc _netrc .git-credentials .config/git/credentials .password-store
		.config/gh .config/hub .config/glab-cli .config/gcloud .config/doctl .config/rclone .config/op .config/sops .config/containers/auth.json
		.vault-token .terraform.d/credentials.tfrc.json .terraformrc .pgpass .my.cnf .s3cfg .local/share/keyrings Library/Keychains
		.codex/auth.json .codex/.credentials.json .claude/.credentials.json .claude.json .gemini/oauth_creds.json .gemini/.env
		.gemini/mcp-oauth-tokens.json .qwen/oauth_creds.json .local/share/opencode/auth.json .local/share/opencode/mcp-auth.json
		.config/github-copilot .copilot/config.json .config/cursor/auth.json .config/goose/secrets.yaml .aider.conf.yml .ollama/id_ed25519
		.cache/huggingface/token .cache/huggingface/stored_tokens .huggingface/token .kaggle
		.npmrc .yarnrc .yarnrc.yml .bunfig.toml .config/pnpm/rc .pypirc .config/pip/pip.conf .pip/pip.conf .config/pypoetry/auth.toml
		.local/share/uv/credentials .cargo/credentials .cargo/credentials.toml .gem/credentials .local/share/gem/credentials .bundle/config
		.m2/settings.xml .m2/settings-security.xml .gradle/gradle.properties .composer/auth.json .config/composer/auth.json
		.nuget/NuGet/NuGet.Config .config/NuGet/NuGet.Config .hex/hex.config .pub-cache/credentials.json`
	// startUpNames are files that a shell or git runs or obeys, wherever they lie: dotfiles are often links.
	startUpNames list = `.profile .bashrc .bash_profile .bash_login .bash_logout .bash_aliases .inputrc .zshenv .zprofile .zshrc .zlogin .zlogout
		.kshrc .cshrc .tcshrc .xprofile .xinitrc .envrc .gitconfig config.fish profile.ps1 microsoft.powershell_profile.ps1`
	startUpFolders list = `.config/fish .config/git .config/autostart .config/systemd .config/environment.d .bashrc.d .oh-my-zsh Library/LaunchAgents`
)

// Path judges a file tool's use of a file, given by its absolute path with links followed.
// A write always asks; unless it is Guarded, the user's leave for a run's edits answers that.
func Path(workspace, realPath string, write bool) Verdict {
	root, err := filepath.EvalSymlinks(workspace)
	realPath = filepath.Clean(realPath)
	short := strings.TrimPrefix(realPath, root+string(filepath.Separator))
	var d doubt
	switch {
	case err != nil || !filepath.IsAbs(realPath) || !within(root, realPath):
		d = doubtf("policy.outside_workspace", "%s is outside the workspace.", realPath)
	case holds(inHome(vaultNames), realPath):
		d = doubtf("policy.holds_keys_passwords", "%s holds keys or passwords.", short)
	case write:
		d = guard(realPath, short)
	}
	if secret.File(realPath) {
		secret.In(workspace).Note(realPath)
	}
	switch {
	case d != nil:
		return Verdict{Ask: true, Reason: *d, Guarded: write, Reads: !write}
	case write:
		return Verdict{Ask: true, Reason: *doubtf("policy.writes", "It writes to %s.", short)}
	}
	return Verdict{Reads: true}
}

// guard is the doubt about changing a file that decides what runs later.
func guard(path, short string) doubt {
	// Windows drops a name's last dots and spaces.
	parts := strings.Split(strings.ToLower(filepath.ToSlash(path)), "/")
	for i := range parts {
		parts[i] = strings.TrimRight(parts[i], ". ")
	}
	switch {
	case slices.Contains(parts, ".git"):
		return doubtf("policy.one_git_files", "%s is one of git's own files, which can make git run a program.", short)
	case holds(ownFolders(), path):
		return doubtf("policy.one_agentzero_files", "%s is one of AgentZero's own files.", short)
	case startUpNames.has(parts[len(parts)-1]), holds(inHome(startUpFolders), path), holds(inHome(startUpNames), path):
		return doubtf("policy.run_when_shell_session", "%s is run when a shell or a session starts.", short)
	}
	return nil
}

// ownFolders are where app/home may keep the settings, and so the rules, and the journal.
func ownFolders() []string {
	found := inHome(".local/share/agentzero")
	config, _ := os.UserConfigDir()
	cache, _ := os.UserCacheDir()
	for _, dir := range []string{config, cache, os.Getenv("XDG_DATA_HOME")} {
		if dir != "" {
			found = append(found, followed(filepath.Join(dir, "agentzero")), followed(filepath.Join(dir, "agentzero", "config.toml")))
		}
	}
	if dir := os.Getenv("AGENTZERO_HOME"); dir != "" {
		dir, _ = filepath.Abs(dir)
		for name := range strings.FieldsSeq("config.toml peers journal.db session.json logs run") {
			found = append(found, followed(filepath.Join(dir, name)))
		}
	}
	return found
}

// inHome returns the real paths of names in the home folder, whether or not they exist.
func inHome(names list) (paths []string) {
	home, err := os.UserHomeDir()
	if err != nil {
		return nil
	}
	home = followed(home)
	for name := range strings.FieldsSeq(string(names)) {
		path := filepath.Join(home, name)
		first, _, _ := strings.Cut(name, "/")
		if _, err := os.Lstat(filepath.Join(home, first)); err == nil {
			path = followed(path)
		}
		paths = append(paths, path)
	}
	return paths
}

// followed resolves the links in as much of a path as exists.
func followed(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(followed(parent), filepath.Base(path))
	}
	return path
}

// holds reports whether a path is or lies in one of the places, on a file system that ignores case too.
func holds(places []string, path string) bool {
	return slices.ContainsFunc(places, func(place string) bool { return within(strings.ToLower(place), strings.ToLower(path)) })
}

// vaults returns the user's stores of keys that lie within the workspace. They
// count as outside it, for the sake of a workspace that is the home folder.
func vaults(root string) []string {
	return slices.DeleteFunc(inHome(vaultNames), func(path string) bool {
		if !within(root, path) {
			return true
		}
		_, err := os.Lstat(path)
		return err != nil
	})
}
