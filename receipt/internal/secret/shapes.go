package secret

import (
	"bytes"
	"strings"
	"sync"
)

// A shape is a kind of secret that is recognised by a literal anchor.
type shape struct {
	anchor string
	// match is called with the index of the anchor. It returns the secret, or
	// an empty span. The shape is not tried again before the span's end, which
	// keeps the search linear.
	match func(data []byte, at int) span
}

func knownShapes() []shape {
	shapes := []shape{
		{"://", urlPassword},
		{"-----BEGIN ", privateKey},
		{"eyJ", webToken},
		{"=", assignedValue},
		{"=", pairValue},
		{":", pairValue},
		{"Cookie", cookieValues},
		{"cookie", cookieValues},
		{"--", flagValue},
		{"sk-", dashedKey},
	}
	for _, anchor := range []string{"Authorization", "authorization", "AUTHORIZATION", "Api-Key", "api-key", "API-Key", "API-KEY", "PRIVATE-TOKEN"} {
		shapes = append(shapes, shape{anchor, func(data []byte, at int) span { return headerValue(data, at+len(anchor)) }})
	}
	shapes = append(shapes, shape{"Bearer ", bearerToken}, shape{"bearer ", bearerToken})
	tokens := func(body *charset, minBody int, prefixes ...string) {
		for _, prefix := range prefixes {
			shapes = append(shapes, shape{prefix, func(data []byte, at int) span {
				start := at + len(prefix)
				rest := bytes.TrimRight(data[start:body.skip(data, start)], ".")
				return spanIf(len(rest) >= minBody && !isStandIn(string(rest)) && !isWords(rest), at, start+len(rest))
			}})
		}
	}
	tokens(base62, 30, "ghp_", "gho_", "ghu_", "ghr_", "npm_", "hf_", "gsk_", "dop_v1_", "doo_v1_", "dor_v1_",
		"shpat_", "shpca_", "shppa_", "shpss_", "sbp_", "lin_api_", "ntn_", "rubygems_", "xai-", "pplx-", "r8_", "pul-")
	tokens(base62, 16, "sk_live_", "sk_test_", "rk_live_", "rk_test_", "sk_org_", "whsec_")
	tokens(base64URL, 20, "github_pat_", "sk-ant-", "sk-proj-", "sk-svcacct-", "sk-admin-", "pypi-AgE", "GOCSPX-",
		"dckr_pat_", "dckr_oat_", "glsa_", "sb_secret_", "hvs.", "hvb.", "hvr.", "tskey-", "nvapi-", "PMAK-", "pscale_tkn_", "pscale_pw_")
	// These may have dots in them.
	tokens(nameBytes, 20, "ghs_", "glpat-", "gloas-", "gldt-", "glrt-", "glrtr-", "glcbt-", "glptt-", "glft-", "glimt-", "glagent-",
		"glwt-", "glsoat-", "glffct-", "dp.pt.", "dp.st.", "dp.sa.")
	tokens(bearerBytes, 40, "sntrys_", "sntryu_", "glc_eyJ", "ops_eyJ", "ATATT3", "ABSKQ")
	tokens(base64URL, 16, "xoxb-", "xoxp-", "xoxa-", "xoxr-", "xoxs-", "xoxc-", "xoxe-", "xwfp-", "xapp-1-")
	tokens(base64URL, 35, "AIza")
	tokens(nameBytes, 30, "ya29.", "AGE-SECRET-KEY-")
	tokens(base64Bytes, 30, "hooks.slack.com/services/")
	tokens(base36, 16, "AKIA", "ASIA")
	return shapes
}

// shapeIndex finds every anchor in one pass over the data.
type shapeIndex struct {
	shapes  []shape
	byFirst [256][]int
	// pairs[a] holds the bytes that can follow a at the start of an anchor.
	pairs [256]charset
}

var sharedIndex = sync.OnceValue(func() *shapeIndex {
	index := &shapeIndex{shapes: knownShapes()}
	for i, s := range index.shapes {
		first := s.anchor[0]
		index.byFirst[first] = append(index.byFirst[first], i)
		next := charsetOf("=\n").complement()
		if len(s.anchor) > 1 {
			next = charsetOf(s.anchor[1:2])
		}
		for word, bits := range next {
			index.pairs[first][word] |= bits
		}
	}
	return index
})

func findShapes(data []byte) []span {
	index := sharedIndex()
	resume := make([]int, len(index.shapes))
	var spans []span
	for at := 0; at+1 < len(data); at++ {
		if !index.pairs[data[at]].has(data[at+1]) {
			continue
		}
		for _, i := range index.byFirst[data[at]] {
			s := &index.shapes[i]
			if at < resume[i] || !hasPrefix(data[at:], s.anchor) {
				continue
			}
			found := s.match(data, at)
			resume[i] = found.end
			if found.start < found.end {
				spans = append(spans, found)
			}
		}
	}
	return spans
}

func hasPrefix(data []byte, prefix string) bool {
	return len(data) >= len(prefix) && string(data[:len(prefix)]) == prefix
}

func spanIf(secret bool, start, end int) span {
	if secret {
		return span{start, end}
	}
	return span{end, end}
}

// isWords reports a name such as glrt-runner-token-prefix-tests, which only begins like a token.
func isWords(body []byte) bool {
	return bytes.ContainsAny(body, "-_.") && isIdentifier(strings.ReplaceAll(string(body), "-", "_")) && bytes.Equal(body, bytes.ToLower(body))
}

func hasDigit(data []byte) bool { return bytes.ContainsAny(data, "0123456789") }

// dashedKey matches sk- keys, but not the end of a word such as "task-".
func dashedKey(data []byte, at int) span {
	afterEscape := at >= 2 && (data[at-2] == '\\' || data[at-1] == 'm' && digits.has(data[at-2]))
	if at > 0 && letters.has(data[at-1]) && !afterEscape {
		return span{}
	}
	end := base64URL.skip(data, at)
	return spanIf(end-at >= 32 && hasDigit(data[at:end]), at, end)
}

// webToken matches a JWT: a JSON header, a payload and a signature.
func webToken(data []byte, at int) span {
	end := nameBytes.skip(data, at)
	token := bytes.TrimRight(data[at:end], ".")
	if len(token) < 32 || bytes.Count(token, []byte(".")) < 2 {
		return span{end, end}
	}
	return span{at, at + len(token)}
}

// privateKey matches a PEM or OpenPGP private key, even one cut short.
func privateKey(data []byte, at int) span {
	const dashes = "-----"
	label, body, closed := bytes.Cut(data[at+len(dashes):], []byte(dashes))
	if !closed || len(label) > 64 || !bytes.Contains(label, []byte("PRIVATE KEY")) {
		return span{}
	}
	start := len(data) - len(body)
	footer := dashes + "END" + string(label[len("BEGIN"):]) + dashes
	if i := bytes.Index(body, []byte(dashes)); i >= 0 && i < Margin && hasPrefix(body[i:], footer) {
		return span{at, start + i + len(footer)}
	}
	end := start
	for {
		rest := bytes.TrimLeft(data[end:], " \t\r\n")
		rest = bytes.TrimPrefix(rest, []byte(`\n`))
		n := base64Bytes.run(rest)
		if n < 16 {
			return spanIf(end > start, at, end)
		}
		end = len(data) - len(rest) + n
	}
}
