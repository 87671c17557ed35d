package rules_test

import (
	"strings"
	"testing"

	"github.com/hipshift/hipshift/rules"
)

func TestReleasesOfARange(t *testing.T) {
	for text, want := range map[string]string{
		"6.0": "6.0 6.0.2", ">3.9,<4": "3.10", "6.5": "7.0", ">=6.4.4,<7.0.1": "6.4.4 7.0", ">=6.4.4,<7": "6.4.4", ">=99": "",
	} {
		versions, err := rules.ParseRange(text)
		if err != nil {
			t.Fatal(err)
		}
		releases, err := rules.New().ReleasesIn(versions)
		var got []string
		for _, release := range releases {
			got = append(got, release.Version.String())
		}
		if strings.Join(got, " ") != want || (err != nil) != (want == "") {
			t.Errorf("%q gives %v and %v, want %q", text, got, err, want)
		}
	}
}

func TestReleaseByNumber(t *testing.T) {
	for v, want := range map[rules.Version][2]rules.Version{60500: {70000, 60500}, 100000: {100000, 71500}, 61000: {61000, 61000}} {
		if release := rules.New().Release(v); [2]rules.Version{release.Shipped(), release.HIP} != want {
			t.Errorf("%s gives %+v, want shipped and HIP %v", v, release, want)
		}
	}
}
