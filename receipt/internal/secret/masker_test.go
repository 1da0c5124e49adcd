package secret

import (
	"bytes"
	"slices"
	"strings"
	"testing"
)

// Token-shaped values are built by concatenation so that scanners pass over this file.
var (
	filler      = strings.Repeat("aB3", 12)
	githubToken = "gh" + "p_" + filler
	keyHeader   = "-----BEGIN RSA " + "PRIVATE KEY-----"
	keyFooter   = "-----END RSA " + "PRIVATE KEY-----"
	pemKey      = keyHeader + "\n" + filler + "\nAb==\n" + keyFooter
)

func TestShapes(t *testing.T) {
	for text, want := range map[string]string{
		"got " + githubToken + ".":                           "got [masked].",
		"AK" + "IA" + strings.Repeat("Q7", 8):                "[masked]",
		`a\nsk` + "-" + filler:                               `a\n[masked]`,
		"\x1b[31msk" + "-" + filler + "\x1b[0m":              "\x1b[31m[masked]\x1b[0m",
		"xo" + "xb-1234-" + filler:                           "[masked]",
		"ey" + "J" + filler + ".e30." + filler + ". Hi":      "[masked]. Hi",
		"postgres://app:" + "p@ss@db:5432/x":                 "postgres://app:[masked]@db:5432/x",
		"redis://:" + "pw@db":                                "redis://:[masked]@db",
		"> Authorization: Basic " + "dTpw\r\n":               "> Authorization: Basic [masked]\r\n",
		`{"authorization": "` + filler + `"}`:                `{"authorization": "[masked]"}`,
		"X-Api-Key: " + filler:                               "X-Api-Key: [masked]",
		"sent Bearer " + filler + " twice":                   "sent Bearer [masked] twice",
		"a\n" + pemKey + "\nb":                               "a\n[masked]\nb",
		strings.ReplaceAll(pemKey, "\n", `\n`):               "[masked]",
		keyHeader + "\n" + filler + "\nkilled":               "[masked]\nkilled",
		"DB_PASSWORD='two words' make":                       "DB_PASSWORD='[masked]' make",
		"login --password hunter2 --token=abc; ls":           "login --password [masked] --token=[masked]; ls",
		"X-Auth-Token: " + filler + "\r\n":                   "X-Auth-Token: [masked]\r\n",
		"map[X-Vault-Token:[" + filler + "]]":                "map[X-Vault-Token:[[masked]]]",
		"Cookie: a=1; sid=abc\nnext":                         "Cookie: a=[masked]\nnext",
		"set-cookie: sid=abc; Path=/; HttpOnly":              "set-cookie: sid=[masked]; Path=/; HttpOnly",
		`{"refresh_token": "` + filler + `", "n": 1}`:        `{"refresh_token": "[masked]", "n": 1}`,
		`{\"clientSecret\":\"hunter\",\"n\":1}`:              `{\"clientSecret\":\"[masked]\",\"n\":1}`,
		"db:\n  password: hun!ter # old\n  port: 1":          "db:\n  password: [masked] # old\n  port: 1",
		`password = "two words"`:                             `password = "[masked]"`,
		"aws_secret_access_key = " + filler:                  "aws_secret_access_key = [masked]",
		"PRIMARY_KEY=" + filler:                              "PRIMARY_KEY=[masked]",
		"gl" + "rt-" + filler + ".01.0w0a.":                  "[masked].",
		"xo" + "xe-1-" + filler + " dckr" + "_oat_" + filler: "[masked] [masked]",
		"GET /x?access_token=abcdef&page=2":                  "GET /x?access_token=[masked]&page=2",
	} {
		if got := NewMasker(nil).Text(text); got != want {
			t.Errorf("Text(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestOrdinaryTextStays(t *testing.T) {
	for _, text := range []string{
		"", "task-" + filler, "http://localhost:8080/a@b", "ssh://git@example.com:22/x", "https://u:${PASSWORD}@example.com",
		"Bearer authentication failed", "Authorization: required", "Authorization: Bearer $TOKEN", "pass --token to log in",
		"  --password string   the password", "API_TOKEN=$API_TOKEN make", "lex(token=identifier)", "MAX_TOKENS=100000",
		"--token-file=secrets.txt", "npm_config_cache", "--- PASS: TestToken (0.00s)", "it starts with " + keyHeader + " and so on",
		"Keep PRIMARY_KEY=order_id", "sort --group-key=userId", "API_TOKEN=<your token> make", "API_KEY=your-key-here", "A_SECRET=***", "A_TOKEN=%TOKEN%",
		"token: ${{ secrets.TOKEN }}", "Authorization: Bearer YOUR_API_TOKEN", "gh" + "p_" + strings.Repeat("x", 36), "unexpected token: identifier",
		"  password: str", "\tPassword: password,", `{"token": "IDENT", "password": "${DB}"}`, "token: process.env.GITHUB_TOKEN", "token = lexer.next2()",
		"auth_token.go:12:3: undefined: x", "--- FAIL: TestPassword: too short", "Cookie: sid=$SESSION", "glrt-runner-token-prefix-tests",
		"tests/test_token.py::test_expired_token_2 PASSED", "password = form.password",
		"-----BEGIN CERTIFICATE-----\n" + filler + "\n-----END CERTIFICATE-----",
	} {
		if got := NewMasker(nil).Text(text); got != text {
			t.Errorf("Text(%q) = %q", text, got)
		}
	}
}

func TestVariableNames(t *testing.T) {
	const value = "correct-horse"
	for want, names := range map[string]string{
		mask: "GITHUB_TOKEN TOKEN_2 PGPASSWORD MYSQL_PWD DB_PASS AWS_SECRET_ACCESS_KEY SECRET_KEY_BASE STRIPE_KEY " +
			"API_KEY_PROD npm_config__authToken AZURE_PAT",
		value: "PWD OLDPWD SSH_AUTH_SOCK CODEX_SESSION_ID TOKENIZERS_PARALLELISM GIT_AUTHOR_NAME TOKEN_FILE GPG_KEY " +
			"SSH_PUBLIC_KEY PASSWORD_STORE_DIR GIT_ASKPASS KEYBOARD XAUTHORITY SECRET_NAME PATH",
	} {
		for name := range strings.FieldsSeq(names) {
			if got := NewMasker([]string{name + "=" + value}).Text(value); got != want {
				t.Errorf("%s: got %q, want %q", name, got, want)
			}
		}
	}
}

func TestVariableValues(t *testing.T) {
	for _, c := range []struct {
		name       string
		environ    []string
		text, want string
	}{
		{"trivial", []string{"A_TOKEN=true", "B_TOKEN=1", "C_PASSWORD=postgres", "D_TOKEN=00000000", "odd"}, "true 1 postgres 00000000", "true 1 postgres 00000000"},
		{"path", []string{"APP_CREDENTIALS=/etc/App/key.json"}, "/etc/App/key.json", "/etc/App/key.json"},
		{"base64 with a slash", []string{"APP_SECRET=/" + filler}, "/" + filler, mask},
		{"overlapping", []string{"A_TOKEN=abcdefgh12", "B_TOKEN=gh12345678"}, "(abcdefgh12345678)", "([masked])"},
		{"overlapping itself", []string{"A_TOKEN=abcdabcd"}, "abcdabcdabcd", mask},
		{"lines", []string{"A_SECRET=first line\nsecond line\n"}, "| first line\r\n| second line\r\n", "| [masked]\r\n| [masked]\r\n"},
		{"from a URL", []string{"DATABASE_URL=pg://u:" + "open%20sesame@db"}, "bad password open sesame", "bad password [masked]"},
		{"escaped", []string{"A_SECRET=a+b/c=d&efg"}, "x=a%2Bb%2Fc%3Dd%26efg", "x=[masked]"},
		{"part of the mask", []string{"A_SECRET=masked] x"}, "[masked] x", mask},
	} {
		if got := NewMasker(c.environ).Text(c.text); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestArgs(t *testing.T) {
	for _, c := range [][2][]string{
		{{"x", "--password", "pw", "next"}, {"x", "--password", mask, "next"}},
		{{"x", "-token", "abc", "--api-key=a b"}, {"x", "-token", mask, "--api-key=" + mask}},
		{{"env", "API_TOKEN=a b", "x", githubToken}, {"env", "API_TOKEN=" + mask, "x", mask}},
		{{"curl", "-u", "me:p w", "a:1"}, {"curl", "-u", "me:" + mask, "a:1"}},
		{{"mysql", "-ppw", "-P3306"}, {"mysql", "-p" + mask, "-P3306"}},
		{{"sh", "-ec", "API_TOKEN=abc sh suite.sh"}, {"sh", "-ec", "API_TOKEN=" + mask + " sh suite.sh"}},
		{{"ssh", "host", "API_TOKEN=$OTHER sh suite.sh", "SORT_KEY=a", "ROW_KEY=order_id"}, nil},
		{{"x", "--token", "--verbose", "--password-stdin", "a", "--no-password", "b", "--max-tokens", "c", "-run", "TestToken", "./x"}, nil},
	} {
		original, want := slices.Clone(c[0]), c[1]
		if want == nil {
			want = original
		}
		if got := NewMasker(nil).Args(c[0]); !slices.Equal(got, want) || !slices.Equal(c[0], original) {
			t.Errorf("Args(%q) = %q, want %q; the input is now %q", original, got, want, c[0])
		}
	}
}

func TestNoCutLeavesAFragment(t *testing.T) {
	m := NewMasker([]string{"A_TOKEN=correct-horse"})
	for _, secret := range []string{"correct-horse", githubToken, pemKey} {
		data := []byte("( " + secret + " )")
		for cut := 3; cut < len(data)-2; cut++ {
			head, tail := m.Window(data, 0, cut), m.Window(data, cut, len(data))
			if string(head) != "( "+mask || string(tail) != mask+" )" {
				t.Fatalf("cut at %d: %q and %q", cut, head, tail)
			}
		}
	}
}

func FuzzMasker(f *testing.F) {
	f.Add("a://u:"+"p@h --token 'x' ", " Bearer "+filler, "correct-horse", 9)
	f.Add(pemKey, "A_TOKEN="+githubToken, "d]d]d]d]d]", 40)
	f.Add("Authorization: Basic ", "sk"+"-"+filler, "one line\nanother line", 0)
	f.Fuzz(func(t *testing.T, before, after, value string, cut int) {
		m := NewMasker([]string{"A_TOKEN=" + value})
		text := before + value + after
		once := m.Text(text)
		if twice := m.Text(once); twice != once {
			t.Fatalf("masked once %q, twice %q", once, twice)
		}
		cut = int(uint(cut) % uint(len(text)+1))
		outputs := append(m.Args([]string{before, text, after}), once,
			string(m.Window([]byte(text), 0, cut)), string(m.Window([]byte(text), cut, len(text))))
		for _, out := range outputs {
			if value != mask && isDistinctive(strings.TrimSpace(value)) && strings.Contains(out, value) {
				t.Fatalf("%q is left in %q", value, out)
			}
		}
	})
}

func BenchmarkWindow(b *testing.B) {
	lines := "=== RUN   TestParse/case_12\n    parse_test.go:40: level=info message=started url=http://localhost:80/a\n--- PASS: TestParse/case_12 (0.00s)\n"
	data := append(bytes.Repeat([]byte(lines), 5<<20/len(lines)), githubToken...)
	m := NewMasker([]string{"A_TOKEN=" + filler, "B_SECRET=correct-horse", "C_KEY=test-key-123"})
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		m.Window(data, 0, len(data))
	}
}
