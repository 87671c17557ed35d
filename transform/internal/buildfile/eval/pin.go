package eval

import (
	"slices"
	"strings"

	"github.com/hipshift/hipshift/rules"
)

// Pin is a statement that fixes the ROCm release: an image, or a version variable.
type Pin struct {
	Versions []rules.Version // several for a CI matrix
	Start    int
}

// Pins is where a file fixes the release.
type Pins struct {
	direct  map[*Scope]bool   // the scopes that have a pin themselves
	within  map[*Scope][]Pin  // the pins of a scope and all inside it, without repeats; under nil, those of the whole file
	nearest map[*Scope]*Scope // the results of nearestPinned
}

// MostPins bounds the work for one target. [Pins.Around] stops counting just above it.
const MostPins = 32

// FindPins returns the pins of a script.
func (s *Script) FindPins() *Pins {
	p := &Pins{map[*Scope]bool{}, map[*Scope][]Pin{}, map[*Scope]*Scope{}}
	for _, statement := range s.Statements {
		found := Pin{pinnedBy(s, statement), statement.Start}
		if len(found.Versions) == 0 {
			continue
		}
		p.direct[statement.Scope] = true
		for scope := statement.Scope; len(p.within[scope]) <= MostPins; scope = scope.Parent {
			if slices.ContainsFunc(p.within[scope], func(other Pin) bool { return slices.Equal(other.Versions, found.Versions) }) {
				break
			}
			if p.within[scope] = append(p.within[scope], found); scope == nil {
				break
			}
		}
	}
	return p
}

// Around returns the pins that may hold in a scope, and whether one of them is sure to.
func (p *Pins) Around(scope *Scope) (candidates []Pin, pinned bool) {
	scope = p.nearestPinned(scope)
	return p.within[scope], scope != nil
}

// nearestPinned returns the scope itself or the nearest around it that has a pin, or nil.
func (p *Pins) nearestPinned(scope *Scope) *Scope {
	if scope == nil || p.direct[scope] {
		return scope
	}
	if _, ok := p.nearest[scope]; !ok {
		p.nearest[scope] = p.nearestPinned(scope.Parent)
	}
	return p.nearest[scope]
}

func pinnedBy(s *Script, statement *Statement) (versions []rules.Version) {
	variable := NameOf(statement.Variable)
	isVersion := variable.has("rocm") && variable.only("rocm", "version", "versions", "ver", "release", "default", "tag")
	for _, word := range statement.Words {
		text := strings.ToLower(strings.Trim(s.Slice(word), `"'`))
		version := imageVersion(text)
		if isVersion && version == 0 {
			version = LeadingVersion(text[strings.LastIndex(text, ":-")+1:])
		}
		if version != 0 && len(versions) < MostPins && !slices.Contains(versions, version) {
			versions = append(versions, version)
		}
	}
	return versions
}

// imageVersion reads the release from an image, such as rocm/dev-ubuntu-22.04:6.4 or some/image:2.7-rocm6.4.
func imageVersion(image string) rules.Version {
	repository, tag, _ := strings.Cut(image, ":")
	if strings.ContainsAny(image, " \n") || strings.HasPrefix(tag, "//") || !strings.Contains(repository, "/") {
		return 0
	}
	if _, after, ok := strings.Cut(tag, "rocm"); ok {
		return LeadingVersion(after)
	}
	if containsAny(repository, "rocm/dev-", "rocm/rocm-terminal") { // other images have versions of their own
		return LeadingVersion(tag)
	}
	return 0
}

// LeadingVersion reads 6.4 from "6.4", "rocm-6.4" or "6.4-complete". It is zero for what cannot be a release.
func LeadingVersion(text string) rules.Version {
	text = strings.TrimLeft(strings.TrimPrefix(strings.TrimLeft(text, "-_"), "rocm"), "-_")
	number := text[:len(text)-len(strings.TrimLeft(text, "0123456789."))]
	version, err := rules.ParseVersion(number)
	if major, _, _ := version.Parts(); err != nil || major < 3 || major > 19 || !strings.Contains(number, ".") {
		return 0
	}
	return version
}
