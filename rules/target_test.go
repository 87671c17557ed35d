package rules_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/hipshift/hipshift/rules"
)

func joinTargetNames(targets []rules.Target) string {
	var names []string
	for _, target := range targets {
		names = append(names, target.Name)
	}
	return strings.Join(names, " ")
}

func TestTargetTableIsConsistent(t *testing.T) {
	set := rules.New()
	for _, target := range set.Targets() {
		for _, v := range []rules.Version{target.Since, target.Removed, target.AbsentIn, target.SupportedSince, target.SupportedLast} {
			if v != 0 && !slices.ContainsFunc(set.Releases(), func(r rules.Release) bool { return r.Version == v }) {
				t.Errorf("%s names %s, which is no release", target.Name, v)
			}
		}
		if generic, ok := set.Target(target.Generic); target.Generic != "" && (!ok || !generic.IsGeneric() || generic.Wavefront != target.Wavefront) {
			t.Errorf("%s cannot be the generic target of %s", target.Generic, target.Name)
		}
		if target.AbsentIn != 0 && (!target.SinceOrEarlier || target.AbsentIn >= target.Since) {
			t.Errorf("%s: absent_in needs since_or_earlier and a later since", target.Name)
		}
		if target.SupportedSince != 0 && !target.CompilesOn(target.SupportedSince) {
			t.Errorf("%s is supported before it compiles", target.Name)
		}
	}
}

func TestTargetsAreSortedByGeneration(t *testing.T) {
	if got := joinTargetNames(rules.New().Targets()); !strings.Contains(got, "gfx909 gfx90a gfx90c gfx940 gfx941 gfx942 gfx950 gfx9-4-generic gfx9-generic gfx1010") {
		t.Errorf("got %s", got)
	}
}

func TestUncertainFirstRelease(t *testing.T) {
	target := rules.Target{Lifetime: rules.Lifetime{Since: 60204}, SinceOrEarlier: true, AbsentIn: 60002}
	for v, want := range map[rules.Version][2]bool{60002: {true, false}, 60100: {false, false}, 60204: {false, true}} {
		if got := [2]bool{target.TooNewFor(v), target.CompilesOn(v)}; got != want {
			t.Errorf("on %s, too new and compiles are %v, want %v", v, got, want)
		}
	}
}

func TestTargetsOfProduct(t *testing.T) {
	for product, want := range map[string]string{
		"MI300X": "gfx942", "mi300": "gfx942", "AMD Instinct MI-250X": "gfx90a", "MI25": "gfx900", "Radeon RX 7900 XTX": "gfx1100",
		"rx7900xt": "gfx1100", "Strix Halo": "gfx1151", "XT": "", "Radeon": "", "MI": "", "": "",
	} {
		if got := joinTargetNames(rules.New().TargetsOfProduct(product)); got != want {
			t.Errorf("%q gives %q, want %q", product, got, want)
		}
	}
}
