package rules

import (
	"fmt"
	"iter"
	"sort"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/pelletier/go-toml/v2"
)

// builtin is one TOML table of the embedded data. Decoding all of it would take longer
// than converting a file, so its lines are found by key and decoded when asked for.
// That needs one entry to a line, which a test holds the data to.
type builtin[T any] struct {
	lines   func() map[string]string // key to the TOML text of its value
	decoded sync.Map                 // key to T

	// sorted is the lines of a table so large that even indexing it pays only in a long run.
	sorted  string
	lookups atomic.Int32
}

func newBuiltin[T any](file, section string) *builtin[T] {
	return &builtin[T]{lines: sync.OnceValue(func() map[string]string {
		content, _ := data.ReadFile(file) // the name is constant, and a test reads each
		return indexLines(sectionOf(string(content), section))
	})}
}

func newSortedBuiltin[T any](content, section string) *builtin[T] {
	_, sorted, _ := strings.Cut(content, "["+section+"]\n")
	return &builtin[T]{sorted: sorted, lines: sync.OnceValue(func() map[string]string { return indexLines(sorted) })}
}

func sectionOf(content, section string) string {
	_, text, _ := strings.Cut(content, "["+section+"]\n")
	text, _, _ = strings.Cut(text, "\n[")
	return text
}

func indexLines(text string) map[string]string {
	index := make(map[string]string, strings.Count(text, "\n"))
	for line := range strings.Lines(text) {
		if key, value, ok := splitLine(line); ok {
			index[key] = value
		}
	}
	return index
}

func splitLine(line string) (key, value string, ok bool) {
	key, value, ok = strings.Cut(line, " = ")
	if ok && key[0] == '"' {
		key = strings.ReplaceAll(key[1:len(key)-1], `\"`, `"`)
	}
	return key, value, ok && line[0] != '#'
}

// from returns the sorted lines from the first that is not below a text.
func (b *builtin[T]) from(text string) string {
	lineAt := func(offset int) int { return strings.LastIndexByte(b.sorted[:offset], '\n') + 1 }
	offset := sort.Search(len(b.sorted), func(offset int) bool { return b.sorted[lineAt(offset):] >= text })
	return b.sorted[offset:]
}

func (b *builtin[T]) find(key string) (value string, ok bool) {
	const worthIndexing = 2000
	if b.sorted == "" || b.lookups.Load() > worthIndexing {
		value, ok = b.lines()[key]
		return value, ok
	}
	b.lookups.Add(1)
	if strings.Contains(key, ":") {
		key = `"` + key + `"`
	}
	value, ok = strings.CutPrefix(b.from(key+" = "), key+" = ")
	return value[:strings.IndexByte(value, '\n')+1], ok
}

func (b *builtin[T]) get(key string) (entry T, ok bool) {
	if text, ok := b.find(key); ok {
		return b.decode(key, text), true
	}
	return entry, false
}

func (b *builtin[T]) decode(key, text string) T {
	if entry, ok := b.decoded.Load(key); ok {
		return entry.(T)
	}
	var line struct{ Value T }
	if err := toml.Unmarshal([]byte("Value = "+text), &line); err != nil {
		panic(fmt.Sprintf("embedded rule %s: %v", key, err))
	}
	b.decoded.Store(strings.Clone(key), line.Value) // key may be a part of a whole file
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
