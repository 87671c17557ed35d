package rules

import (
	"fmt"
	"io/fs"
	"iter"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
)

// builtin is one TOML table of the embedded data. Decoding all of it would take longer
// than converting a file, so its lines are indexed by key and decoded when asked for.
// That needs one entry to a line, which a test holds the data to.
type builtin[T any] struct {
	lines   func() map[string]string // key to the TOML text of its value
	decoded sync.Map                 // key to T
}

func newBuiltin[T any](glob, section string) *builtin[T] {
	return &builtin[T]{lines: sync.OnceValue(func() map[string]string { return indexLines(glob, section) })}
}

func indexLines(glob, section string) map[string]string {
	paths, _ := fs.Glob(data, glob) // the pattern is constant
	var texts []string
	count := 0
	for _, path := range paths {
		raw, _ := data.ReadFile(path) // it was just listed
		_, text, _ := strings.Cut(string(raw), "["+section+"]\n")
		text, _, _ = strings.Cut(text, "\n[")
		texts = append(texts, text)
		count += strings.Count(text, "\n")
	}
	index := make(map[string]string, count)
	for _, text := range texts {
		for line := range strings.Lines(text) {
			key, value, ok := strings.Cut(line, " = ")
			if !ok || line[0] == '#' {
				continue
			}
			if key[0] == '"' {
				key = strings.ReplaceAll(key[1:len(key)-1], `\"`, `"`)
			}
			index[key] = value
		}
	}
	return index
}

func (b *builtin[T]) get(key string) (T, bool) {
	var line struct{ Value T }
	text, ok := b.lines()[key]
	if !ok {
		return line.Value, false
	}
	return b.decode(key, text), true
}

func (b *builtin[T]) decode(key, text string) T {
	if entry, ok := b.decoded.Load(key); ok {
		return entry.(T)
	}
	var line struct{ Value T }
	if err := toml.Unmarshal([]byte("Value = "+text), &line); err != nil {
		panic(fmt.Sprintf("embedded rule %s: %v", key, err))
	}
	b.decoded.Store(key, line.Value)
	return line.Value
}

// table is a builtin table under a project's own entries.
type table[T any] struct {
	builtin *builtin[T]
	own     map[string]T
}

func over[T any](b *builtin[T]) table[T] { return table[T]{b, map[string]T{}} }

func (t table[T]) get(key string) (T, bool) {
	if entry, ok := t.own[key]; ok {
		return entry, true
	}
	return t.builtin.get(key)
}

// getPath also matches keys that end in "/" as prefixes, longest first, and returns the key.
func (t table[T]) getPath(path string) (entry T, key string, ok bool) {
	for key = path; key != ""; key = key[:strings.LastIndexByte(key[:len(key)-1], '/')+1] {
		if entry, ok = t.get(key); ok {
			break
		}
	}
	return entry, key, ok
}

// keys yields the project's keys, then the rest, each in no fixed order.
func (t table[T]) keys() iter.Seq[string] {
	return func(yield func(string) bool) {
		for key := range t.own {
			if !yield(key) {
				return
			}
		}
		for key := range t.builtin.lines() {
			if _, overridden := t.own[key]; !overridden && !yield(key) {
				return
			}
		}
	}
}
