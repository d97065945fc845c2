; Installs for one user, with no elevation. Needs /DVERSION, /DBUNDLE, /DICON and /DOUT.
Unicode true
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma
Name "Splashdeck ${VERSION}"
OutFile "${OUT}"
Icon "${ICON}"
InstallDir "$LOCALAPPDATA\Programs\Splashdeck"
Page instfiles
UninstPage uninstConfirm
UninstPage instfiles

!include LogicLib.nsh
!include WinMessages.nsh
!define LISTED "Software\Microsoft\Windows\CurrentVersion\Uninstall\Splashdeck"

; Windows lets nobody write to a program that is running.
!macro RequireStopped program
  ${If} ${FileExists} "$INSTDIR\python\${program}"
    ClearErrors
    FileOpen $0 "$INSTDIR\python\${program}" a
    ${If} ${Errors}
      MessageBox MB_ICONSTOP "Splashdeck is running. Close it, run `splashdeck stop`, and try again." /SD IDOK
      Abort
    ${EndIf}
    FileClose $0
  ${EndIf}
!macroend

!macro ChangePath action
  nsExec::ExecToLog '"$INSTDIR\python\python.exe" -I "$INSTDIR\python\user_path.py" ${action} "$INSTDIR\bin"'
  Pop $0
  ${If} $0 != 0
    MessageBox MB_ICONEXCLAMATION "Could not change your PATH. Please ${action} $INSTDIR\bin yourself." /SD IDOK
  ${EndIf}
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=2000
!macroend

; Only what is ours, since /D= may name a folder that holds other things.
!macro RemoveFiles
  ${If} ${FileExists} "$INSTDIR\python\splashdeck-bundle"
    RMDir /r "$INSTDIR\python"
    RMDir /r "$INSTDIR\licences"
    Delete "$INSTDIR\bin\splashdeck*.exe"
    RMDir "$INSTDIR\bin"
  ${EndIf}
!macroend

Section
  !insertmacro RequireStopped python.exe
  !insertmacro RequireStopped pythonw.exe
  !insertmacro RemoveFiles
  ${If} ${FileExists} "$INSTDIR\python\*"
    MessageBox MB_ICONSTOP "$INSTDIR\python is in the way. Move it, and try again." /SD IDOK
    Abort
  ${EndIf}
  SetOutPath "$INSTDIR\python"
  FileOpen $0 splashdeck-bundle w ; first, so that an interrupted install can be replaced
  FileClose $0
  File user_path.py
  File /oname=splashdeck.ico "${ICON}"
  SetOutPath "$INSTDIR"
  File /r "${BUNDLE}\*"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  !insertmacro ChangePath add
  SetOutPath "$PROFILE" ; where the shortcut starts
  CreateShortcut "$SMPROGRAMS\Splashdeck.lnk" "$INSTDIR\python\pythonw.exe" "-I -m splashdeck desktop --from-menu" \
    "$INSTDIR\python\splashdeck.ico"
  WriteRegStr HKCU "${LISTED}" DisplayName Splashdeck
  WriteRegStr HKCU "${LISTED}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${LISTED}" DisplayIcon "$INSTDIR\python\splashdeck.ico"
  WriteRegStr HKCU "${LISTED}" UninstallString '"$INSTDIR\uninstall.exe"'
SectionEnd

Section Uninstall
  !insertmacro RequireStopped python.exe
  !insertmacro RequireStopped pythonw.exe
  !insertmacro ChangePath remove
  !insertmacro RemoveFiles
  Delete "$SMPROGRAMS\Splashdeck.lnk"
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  DeleteRegKey HKCU "${LISTED}"
SectionEnd
