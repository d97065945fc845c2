const NOTES_HZ = [660, 880];
const STEP_SECONDS = 0.12;
const RING_SECONDS = 0.4;

/** Two soft notes. A browser lets a page sound only once the user has clicked or typed in it. */
export function chime(): void {
  if (!navigator.userActivation.hasBeenActive) return;
  const audio = new AudioContext();
  NOTES_HZ.forEach((frequency, index) => {
    const start = audio.currentTime + index * STEP_SECONDS;
    const [tone, volume] = [new OscillatorNode(audio, { frequency }), new GainNode(audio, { gain: 0 })];
    volume.gain.setValueAtTime(0, start).linearRampToValueAtTime(0.15, start + 0.01);
    volume.gain.exponentialRampToValueAtTime(0.001, start + RING_SECONDS);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + RING_SECONDS);
    if (index === NOTES_HZ.length - 1) tone.onended = () => void audio.close();
  });
}
