// Package rules holds what hipshift knows: CUDA names and headers with their HIP forms,
// ROCm releases, AMDGPU targets, and what other converters do. The knowledge is embedded
// TOML, and a project extends it with files of the same format (docs/rule-files.md).
//
// The file format is stable. This package's Go API serves hipshift's own packages and may
// change; programs should use package transform.
package rules

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hipshift/hipshift/rules/tomlfile"
)

// Set is the embedded rules with a project's own on top.
// Once the last file is added, it is safe for concurrent use.
type Set struct {
	names      table[Name]
	headers    table[Header]
	calls      table[string]
	hipNames   table[Availability]
	hipHeaders table[Availability]
	targets    table[Target]
	releases   table[Release]
	toolkit    *Toolkit // nil until a file is added

	callsByName func() map[string]func() []Call
	qualifiers  func() map[string][]string
	otherWords  func() map[string]bool
}

// New returns the embedded rules. They are read as they are needed, so this is cheap.
func New() *Set {
	s := &Set{
		names:      over(builtinNames),
		headers:    over(builtinHeaders),
		calls:      over(builtinCalls),
		hipNames:   over(builtinHIPNames),
		hipHeaders: over(builtinHIPHeaders),
		targets:    over(builtinTargets),
		releases:   over(builtinReleases),
	}
	s.callsByName = sync.OnceValue(s.indexCalls)
	s.qualifiers = sync.OnceValue(s.indexQualifiers)
	s.otherWords = sync.OnceValue(s.indexOtherWords)
	return s
}

// ruleFile is the format of a project's files, and of the embedded ones.
type ruleFile struct {
	Names      map[string]Name         `toml:"names"`
	Headers    map[string]Header       `toml:"headers"`
	Calls      map[string]string       `toml:"calls"`
	HIPNames   map[string]Availability `toml:"hip_names"`
	HIPHeaders map[string]Availability `toml:"hip_headers"`
	Targets    map[string]Target       `toml:"targets"`
	Releases   map[string]Release      `toml:"releases"`
	Toolkit
}

// Add lays a rule file over s; an entry replaces the one with its key. name is for messages.
// After an error, s must not be used.
func (s *Set) Add(name string, content []byte) error {
	var added ruleFile
	file, err := tomlfile.Decode(name, content, &added)
	if err != nil {
		return err
	}
	return errors.Join(
		s.addToolkit(file, added.Toolkit),
		addEntries(file.In("names"), s.names, added.Names, validateName),
		addEntries(file.In("headers"), s.headers, added.Headers, validateHeader),
		addEntries(file.In("calls"), s.calls, added.Calls, validateCall),
		addEntries(file.In("hip_names"), s.hipNames, added.HIPNames, func(key string, a Availability) error {
			return validateName(key, Name{HIP: a.Use})
		}),
		addEntries(file.In("hip_headers"), s.hipHeaders, added.HIPHeaders, func(key string, a Availability) error {
			return validateHeader(key, Header{HIP: a.Use})
		}),
		addEntries(file.In("targets"), s.targets, added.Targets, validateTarget),
		addEntries(file.In("releases"), s.releases, added.Releases, func(key string, _ Release) error {
			_, err := ParseVersion(key)
			return err
		}),
	)
}

func addEntries[T any](file tomlfile.File, to table[T], entries map[string]T, validate func(string, T) error) error {
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		if err := validate(key, entries[key]); err != nil {
			return file.ErrorAt(key, err)
		}
		to.own[key] = entries[key]
	}
	return nil
}

var qualifiedName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[A-Za-z_]\w*(::[A-Za-z_]\w*)*$`)
})

func validateName(key string, name Name) error {
	if !qualifiedName().MatchString(key) || strings.Count(key, "::") > 1 {
		return fmt.Errorf("%q is not a name such as my_call or my::call", key)
	}
	if name.HIP != "" && !qualifiedName().MatchString(name.HIP) {
		return fmt.Errorf("%q is not a C++ name; to change arguments, use [calls]", name.HIP)
	}
	return nil
}

func validateHeader(key string, header Header) error {
	switch {
	case key == "" || strings.ContainsAny(key+header.HIP, "<>\"\r\n"):
		return errors.New("write a header's path alone, without quotes or angle brackets")
	case header.Drop && header.HIP != "":
		return fmt.Errorf("%s has both hip and drop", key)
	}
	return nil
}

func validateTarget(key string, target Target) error {
	switch {
	case !strings.HasPrefix(key, "gfx"):
		return fmt.Errorf("%q is not a target such as gfx942", key)
	case target.Wavefront != 0 && target.Wavefront != 32 && target.Wavefront != 64:
		return fmt.Errorf("the wavefront of %s must be 32 or 64", key)
	}
	return nil
}
