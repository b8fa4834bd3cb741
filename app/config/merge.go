package config

import (
	"reflect"
	"slices"

	"agentzero/ui/prefs"
)

// A field is one plain value of a struct, under its key in the file.
type field struct {
	table, key string
	value      reflect.Value
}

func (f field) differs(other field) bool { return !f.value.Equal(other.value) }

// fields lists the plain values of a struct and of the structs in it.
func fields[T prefs.Settings | prefs.Provider | prefs.Rule](of *T) []field {
	return fieldsOf(reflect.ValueOf(of).Elem(), "")
}

func fieldsOf(v reflect.Value, table string) []field {
	var list []field
	for about, value := range v.Fields() {
		key := about.Tag.Get("toml")
		if value.Kind() == reflect.Struct {
			list = append(list, fieldsOf(value, key)...)
		} else if value.Kind() != reflect.Slice {
			list = append(list, field{table, key, value})
		}
	}
	return list
}

// merge makes in base the changes that lead from before to after, and no others.
// That keeps flags out of the file, and two processes out of each other's way.
func merge(base, before, after prefs.Settings) prefs.Settings {
	base = base.Clone()
	copyChanges(fields(&base), fields(&before), fields(&after))

	base.Providers = slices.DeleteFunc(base.Providers, func(p prefs.Provider) bool {
		return provider(before, p.Name) != nil && provider(after, p.Name) == nil
	})
	for _, p := range after.Providers {
		was, target := provider(before, p.Name), provider(base, p.Name)
		switch {
		case was == nil && target == nil:
			base.Providers = append(base.Providers, p)
		case was == nil:
			*target = p
		case target != nil:
			copyChanges(fields(target), fields(was), fields(&p))
		}
	}

	base.Rules = slices.DeleteFunc(base.Rules, func(r prefs.Rule) bool {
		return slices.Contains(before.Rules, r) && !slices.Contains(after.Rules, r)
	})
	for _, r := range after.Rules {
		if !slices.Contains(before.Rules, r) && !slices.Contains(base.Rules, r) {
			base.Rules = append(base.Rules, r)
		}
	}
	return base
}

// keep puts back in s each value that flags changed from plain to flagged, if it
// is still in force in live.
func keep(s, plain, flagged, live prefs.Settings) prefs.Settings {
	return merge(s, merge(live, flagged, plain), live)
}

func copyChanges(target, before, after []field) {
	for i, f := range after {
		if f.differs(before[i]) {
			target[i].value.Set(f.value)
		}
	}
}

func provider(s prefs.Settings, name string) *prefs.Provider {
	for i, p := range s.Providers {
		if p.Name == name {
			return &s.Providers[i]
		}
	}
	return nil
}
