package secret

import (
	"os"
	"path/filepath"
	"testing"
)

func TestSecretsOfEnvFiles(t *testing.T) {
	folder := t.TempDir()
	for name, text := range map[string]string{
		".env":         "\uFEFFA_TOKEN=first-secret # note\r\n export B_TOKEN = 'second secret'\r\nMODE=development\nDB_USER=shopfront\nDB_PASSWORD=shopfront\n",
		".env.local":   "HOOK=https://example.invalid/T0Aa1Bb2Cc3Dd4Ee5\n",
		".env.example": "C_TOKEN=only-an-example\n",
	} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	got := NewMasker(SecretsIn(folder)).Text("first-secret, second secret, /T0Aa1Bb2Cc3Dd4Ee5, development, shopfront, only-an-example")
	if want := "[masked], [masked], /[masked], development, shopfront, only-an-example"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPasswordsOfClients(t *testing.T) {
	for text, want := range map[string]string{
		"curl -s -u admin:hunter2 https://a.invalid":       "curl -s -u admin:[masked] https://a.invalid",
		"+ curl --user 'a:b1' x; curl -su c:d2 y":          "+ curl --user 'a:[masked]' x; curl -su c:[masked] y",
		"docker exec db mysql -uroot -phunter2 shop":       "docker exec db mysql -uroot -p[masked] shop",
		"mysql -u root -p shop && mkdir -parents x":        "",
		"curl -u admin:$PASSWORD x\ndocker run -u 1:1 app": "",
	} {
		if want == "" {
			want = text
		}
		if got := NewMasker(nil).Text(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
