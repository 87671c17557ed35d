package report_test

import (
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"reflect"
	"regexp"
	"testing"

	"github.com/hipshift/hipshift/cmd/hipshift/internal/report"
	"github.com/hipshift/hipshift/transform"
)

// driver opens the page in a frame, uses it as a reader would, and leaves what it saw in its own body.
const driver = `<!doctype html><meta charset="utf-8"><iframe src="/report" width="1200" height="900"></iframe><pre></pre><script>
onload = () => {
  const page = frames[0].document, seen = {};
  const texts = (selector) => [...page.querySelectorAll(selector)].map((e) => e.textContent);
  const click = (selector) => page.querySelector(selector).click();
  const enter = (name, value) => {
    const field = page.querySelector("#filters").elements[name];
    field.value = value;
    field.dispatchEvent(new Event("input", { bubbles: true }));
  };
  try { %s } catch (error) { seen.error = [String(error)]; }
  document.querySelector("pre").textContent = JSON.stringify(seen);
};
</script>`

type observations map[string][]string

func requireSeen(t *testing.T, result *transform.Result, title, steps string, want observations) {
	t.Helper()
	chromium, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("CI") == "true" {
		t.Fatalf("CI must install chromium: %v", err)
	} else if err != nil {
		t.Skip("chromium is not installed")
	}
	page, err := report.New(result).HTML(title)
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/":
			fmt.Fprintf(w, driver, steps)
		case "/report":
			fmt.Fprintf(w, "%s", page)
		case "/favicon.ico":
		default:
			t.Errorf("the page asked for %s", r.URL)
		}
	}))
	defer server.Close()

	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--user-data-dir=" + t.TempDir(), "--dump-dom",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium does not start as root without it
	}
	dom, err := exec.CommandContext(t.Context(), chromium, append(args, server.URL)...).Output()
	match := regexp.MustCompile(`(?s)<pre>(.*?)</pre>`).FindSubmatch(dom)
	if err != nil || match == nil {
		t.Fatalf("chromium: %v\n%s", err, dom)
	}
	var seen observations
	if err := json.Unmarshal([]byte(html.UnescapeString(string(match[1]))), &seen); err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(seen, want) {
		t.Errorf("saw  %q\nwant %q", seen, want)
	}
}

func TestPageChartsAndFilters(t *testing.T) {
	const a, b = "src/gemm/a.cu:2:1", "src/scan/b.cu:2:1"
	requireSeen(t, smallPort(), "demo", `
		seen.totals = texts("#totals strong");
		seen.tree = texts("#tree [data-filter]");
		seen.bars = [...page.querySelectorAll("#tree .bar")].map((bar) =>
			[...bar.children].map((part) => Math.round(100 * part.offsetWidth / bar.offsetWidth / 10) * 10).join("+"));
		click("#tree button.toggle"); seen.closed = texts("#tree [data-filter]");
		click("#tree button.toggle");
		click('[data-value="src/scan/b.cu"]'); seen.file = texts(".place");
		click("#clear"); seen.cleared = texts(".place");
		click('[data-value="warp-width"]'); seen.rule = texts(".place");
		enter("text", "GEMM"); seen.ruleAndText = texts(".place");
		click("#clear"); enter("severity", "error"); seen.severity = texts("#count");
		click("#clear"); enter("library", "other"); seen.library = texts("#count");`,
		observations{
			"totals": {"15 places", "2 places", "1 place"},
			"tree":   {"src/", "gemm/a.cu", "scan/b.cu", "main.cu"},
			"bars":   {"30+70", "30+30", "30", ""},
			"closed": {"src/", "main.cu"},
			"file":   {b}, "cleared": {a, a, b}, "rule": {a, b}, "ruleAndText": {a},
			"severity": {"1 of 3"}, "library": {"2 of 3"},
		})
}

func TestPageKeepsSourceAsText(t *testing.T) {
	const markup = `</script><!--<script><img src=/leak onerror="document.title='ran'">{{data}}&amp;`
	f := finding("__proto__/"+markup, markup, markup, transform.SeverityError)
	f.Message, f.Help, f.Excerpt = markup, markup, markup+"\xe9\u202e"
	f.Chain = []transform.Link{{Path: markup, Line: 1}, {Path: "b.h", Line: 2}}
	result := &transform.Result{Findings: []transform.Finding{f}}
	for range 150 {
		result.Findings = append(result.Findings, finding("z.cu", "inline-ptx", "", transform.SeverityWarning))
	}
	requireSeen(t, result, markup, `
		seen.title = [page.title];
		seen.card = texts("article.person :is(.place, .message, pre, .chain, .help)");
		seen.elements = [...page.querySelectorAll("img, script")].map((e) => e.localName);
		seen.pages = [String(texts("article").length)];
		click("#more"); seen.pages.push(String(texts("article").length), String(page.querySelector("#more").hidden));`,
		observations{
			"title":    {markup + ": porting report"},
			"card":     {f.Path + ":2:1", markup, markup + `\xe9\u202e`, markup + ":1 → b.h:2", markup},
			"elements": {"script", "script"},
			"pages":    {"100", "151", "true"},
		})
}
