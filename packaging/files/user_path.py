"""`add FOLDER` or `remove FOLDER`, in the user's PATH on Windows. NSIS itself would cut a long one short."""

import sys
import winreg

action, folder = sys.argv[1:]
with winreg.CreateKey(winreg.HKEY_CURRENT_USER, "Environment") as key:
    try:
        path, kind = winreg.QueryValueEx(key, "Path")
    except FileNotFoundError:
        path, kind = "", winreg.REG_EXPAND_SZ
    others = [each for each in path.split(";") if each.casefold() != folder.casefold()] if path else []
    winreg.SetValueEx(key, "Path", 0, kind, ";".join([*others, folder] if action == "add" else others))
