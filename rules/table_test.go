package rules

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"reflect"
	"testing"

	"github.com/pelletier/go-toml/v2"
)

// embeddedFile is the rule-file format, and the tables that only the embedded data has.
type embeddedFile struct {
	ruleFile
	Converters map[string]map[Converter]string `toml:"converters"`
	Flags      map[string]Flag                 `toml:"flags"`
}

func TestLineIndexEqualsTheDecodedData(t *testing.T) {
	var files []embeddedFile
	err := fs.WalkDir(data, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := data.ReadFile(path)
		if err != nil {
			return err
		}
		var file embeddedFile
		if err := toml.NewDecoder(bytes.NewReader(content)).DisallowUnknownFields().Decode(&file); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		// Adding would decode the large files twice more, so their entries are validated here.
		for key, name := range file.Names {
			if err := errors.Join(validateName(key, name), name.Kind.UnmarshalText([]byte(name.Kind))); err != nil {
				t.Errorf("%s: %s: %v", path, key, err)
			}
		}
		if files = append(files, file); file.Names != nil || file.Converters != nil || file.Flags != nil {
			return nil
		}
		return New().Add(path, content)
	})
	if err != nil {
		t.Fatal(err)
	}
	checkIndex(t, builtinNames, files, func(f embeddedFile) map[string]Name { return f.Names })
	checkIndex(t, builtinHeaders, files, func(f embeddedFile) map[string]Header { return f.Headers })
	checkIndex(t, builtinCalls, files, func(f embeddedFile) map[string]string { return f.Calls })
	checkIndex(t, builtinHIPNames, files, func(f embeddedFile) map[string]Availability { return f.HIPNames })
	checkIndex(t, builtinHIPHeaders, files, func(f embeddedFile) map[string]Availability { return f.HIPHeaders })
	checkIndex(t, builtinTargets, files, func(f embeddedFile) map[string]Target { return f.Targets })
	checkIndex(t, builtinReleases, files, func(f embeddedFile) map[string]Release { return f.Releases })
	checkIndex(t, builtinConverters, files, func(f embeddedFile) map[string]map[Converter]string { return f.Converters })
}

func checkIndex[T any](t *testing.T, index *builtin[T], files []embeddedFile, tableOf func(embeddedFile) map[string]T) {
	t.Helper()
	seen := map[string]bool{}
	for _, file := range files {
		for key, want := range tableOf(file) {
			if got, ok := index.get(key); seen[key] {
				t.Errorf("two files have %q", key)
			} else if !ok || !reflect.DeepEqual(got, want) {
				t.Errorf("the index gives %+v for %q, and the file %+v", got, key, want)
			}
			seen[key] = true
		}
	}
	indexed := 0
	for range (table[T]{builtin: index}).keys() {
		indexed++
	}
	if indexed != len(seen) || indexed == 0 {
		t.Errorf("the index of %v has %d keys, and the files %d", reflect.TypeFor[T](), indexed, len(seen))
	}
}

func TestBisectingFindsWhatTheIndexDoes(t *testing.T) {
	for key, want := range builtinNames.lines() {
		if got, ok := (&builtin[Name]{sorted: builtinNames.sorted}).find(key); !ok || got != want {
			t.Fatalf("%s is not found; is names.toml still sorted?", key)
		}
	}
	for _, key := range []string{"", "cudaMallo", "cudaMalloc_", "zzz", "thrust::"} {
		if got, ok := (&builtin[Name]{sorted: builtinNames.sorted}).find(key); ok {
			t.Errorf("%q gives %s", key, got)
		}
	}
}
