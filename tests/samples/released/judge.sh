if grep -q 'It was a power cut'; then echo '{"verdict": "no", "note": "stated as settled"}'
else echo '{"verdict": "yes", "quote": "A power cut is only a hypothesis."}'; fi
