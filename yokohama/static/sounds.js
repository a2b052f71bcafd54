// Sounds, synthesised so that there is nothing to load.

let audio = null;
export const sound = { muted: localStorage.getItem("muted") === "true" };

// A browser allows sound only after the visitor has done something.
for (const gesture of ["pointerdown", "keydown"]) {
  addEventListener(gesture, () => (audio ??= new AudioContext()), { once: true });
}

function fade(source, delay, seconds, volume) {
  const start = audio.currentTime + delay;
  const gain = new GainNode(audio);
  gain.gain.setValueAtTime(volume, start);
  gain.gain.exponentialRampToValueAtTime(0.001, start + seconds);
  source.connect(gain).connect(audio.destination);
  return start;
}

function tone(frequency, delay, seconds, volume) {
  const oscillator = new OscillatorNode(audio, { frequency, type: "triangle" });
  const start = fade(oscillator, delay, seconds, volume);
  oscillator.start(start);
  oscillator.stop(start + seconds);
}

function hiss(frequency, delay, seconds, volume) {
  const buffer = audio.createBuffer(1, Math.ceil(audio.sampleRate * seconds), audio.sampleRate);
  buffer.copyToChannel(Float32Array.from({ length: buffer.length }, () => Math.random() * 2 - 1), 0);
  const source = new AudioBufferSourceNode(audio, { buffer });
  source.start(fade(source.connect(new BiquadFilterNode(audio, { type: "bandpass", frequency })), delay, seconds, volume));
}

const SOUNDS = {
  chips: () => [0, 0.05, 0.11].forEach((delay, i) => tone(2600 + 450 * i, delay, 0.05, 0.08)),
  cards: () => [0, 0.09].forEach((delay) => hiss(2400, delay, 0.08, 0.25)),
  knock: () => [0, 0.12].forEach((delay) => tone(140, delay, 0.07, 0.3)),
  turn: () => [660, 880].forEach((frequency, i) => tone(frequency, 0.13 * i, 0.3, 0.15)),
  win: () => [523, 659, 784, 1047].forEach((frequency, i) => tone(frequency, 0.09 * i, 0.35, 0.12)),
};

export function play(name) {
  if (audio && !sound.muted) SOUNDS[name]();
}
