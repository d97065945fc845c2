"""GitHub, through the user's own `gh` and its sign-in. No token is ever read or stored."""
