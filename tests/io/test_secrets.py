import pytest

from explore_micro.io.secrets import masked

TAIL = "a1B2c3D4" * 4


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"use sk-ant-api03-{TAIL} here", "use [masked] here"),
        (f"ghp_{TAIL} hf_{TAIL} AKIA{'A1' * 8}", "[masked] [masked] [masked]"),
        (f"eyJ{TAIL}.{TAIL}.{TAIL}", "[masked]"),
        ("export DB_PASSWORD=hunter22 && go", "export DB_PASSWORD=[masked] && go"),
        ("password: 123456", "password: [masked]"),
        ('{"api_key": "two words", "n": 1}', '{"api_key": "[masked]", "n": 1}'),
        (r"{\"token\": \"abcdef\"}", r"{\"token\": \"[masked]\"}"),
        (f"AWS_SECRET_ACCESS_KEY = {TAIL}/x+y", "AWS_SECRET_ACCESS_KEY = [masked]"),
        ("STRIPE_KEY=abcd1234", "STRIPE_KEY=[masked]"),
        ("postgres://app:p@ss@db.test/x", "postgres://app:[masked]@db.test/x"),
        (f"-H 'Authorization: Basic {TAIL}=='", "-H 'Authorization: Basic [masked]'"),
        ("curl -s -u me:hunter22 https://a.test", "curl -s -u me:[masked] https://a.test"),
        ("login --password hunter22 --fast", "login --password [masked] --fast"),
        (f"https://a.test/?key={TAIL}&q=1", "https://a.test/?key=[masked]&q=1"),
        (f"a\n-----BEGIN RSA PRIVATE KEY-----\n{TAIL}\n-----END RSA PRIVATE KEY-----\nb", "a\n[masked]\nb"),
        (f"-----BEGIN PRIVATE KEY-----\n{TAIL}", "[masked]"),
    ],
)
def test_a_secret_is_masked_and_its_surroundings_stay(text, expected):
    assert masked(text) == masked(expected) == expected


@pytest.mark.parametrize(
    "text",
    [
        "max_tokens=4096, ms/token: 12.53, loss_per_token=2.3105",
        "commit 9478f954bbc6175a0eaef398d0a92c1d967c3bfe",
        "pip install sk-learn-extras-for-everyone",
        "API_KEY=$API_KEY password=None",
        "https://a.test:8080/users/@me",
    ],
)
def test_evidence_is_left_alone(text):
    assert masked(text) == text
