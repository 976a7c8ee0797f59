"""`python -m shortlex` is the same program as `shortlex`."""

from shortlex._cli.main import main

if __name__ == "__main__":
    raise SystemExit(main())
