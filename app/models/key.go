package models

import (
	"strings"
	"unicode"

	"github.com/zalando/go-keyring"

	"agentzero/agent/llm/wire"
	"agentzero/bridge/login"
	"agentzero/bridge/phrase"
	"agentzero/ui/prefs"
)

const keyringService = "AgentZero"

// account ties a stored key to the host that it was given for, so that a
// changed address or a --url flag cannot send it elsewhere.
func account(p prefs.Provider) (string, error) {
	u, err := wire.Parse(p.URL)
	if err != nil {
		return "", phrase.Errorf("model.provider_no_address", "provider %q has no address, so it needs no key", p.Name)
	}
	return strings.ToLower(p.Name + "@" + u.Host), nil
}

// keyOf returns a provider's key, or "" if it has none.
func keyOf(p prefs.Provider) (string, error) {
	if p.KeyEnv != "" {
		key := strings.TrimSpace(login.Getenv(p.KeyEnv))
		if key == "" {
			return "", phrase.Errorf("model.provider_takes_key_from", "provider %q takes its key from %s, which is not set: set it and start AgentZero again", p.Name, p.KeyEnv)
		}
		return key, checkKey(key)
	}
	name, err := account(p)
	if err != nil || p.Name == prefs.Local && !Remote(p) {
		return "", err
	}
	// Many servers need no key, and one that does will say so.
	key, _ := keyring.Get(keyringService, name)
	return key, nil
}

func checkKey(key string) error {
	if strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r >= unicode.MaxASCII }) {
		return phrase.Errorf("model.key_holds_space_character", "the key holds a space or a character that no key has: copy it again")
	}
	return nil
}

// SetKey stores a provider's key in the system's keyring. An empty key removes it.
func (s *Service) SetKey(p prefs.Provider, key string) error {
	defer s.forget()
	name, err := account(p)
	if err != nil {
		return err
	}
	if key = strings.TrimSpace(key); key == "" {
		_ = keyring.Delete(keyringService, name)
		return nil
	}
	if err := checkKey(key); err != nil {
		return err
	}
	// The keyring's own words are left out: on macOS they can quote the key.
	if keyring.Set(keyringService, name, key) != nil {
		return phrase.Errorf("model.system_keyring_locked_missing", "the system's keyring is locked or missing: unlock it, or keep the key in a variable and give the provider its name")
	}
	return nil
}
