/** What one peer may ask of another. */
export const sessionLimits = Object.freeze({
  /** With the headers of UDP, DTLS and SCTP, it fits the 1,280 bytes that every IPv6 path carries. */
  packetBytes: 1200,
  /** The rest are dropped unread. */
  guestPacketsPerSecond: 1000,
  hostPacketsPerSecond: 8000,
  /** Besides one for each change of input that a guest's players can make. */
  guestMessagesPerSecond: 1000,
  guestMessageBytes: 64 * 1024,
  /** Of one file, or of a state. */
  hostMessageBytes: 512 * 1024 * 1024,
  /** Of one input, as JSON. */
  inputBytes: 256,
  /** How far ahead of the host's clock an input may be, in seconds. */
  inputLead: 5,
  playersPerGuest: 4,
  players: 64,
  nameLength: 64,
  /** The files that a joiner can say that it has. */
  knownFiles: 1024,
});
