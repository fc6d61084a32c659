import { dataChannelTransport, webSocketTransport } from 'reprise/net';
import { playPair } from './real-time.ts';

/** Two peer connections of this page, with no ICE server. They are told only of each other's loopback addresses. */
async function playOverWebRtc() {
  const connections = [0, 1].map(() => new RTCPeerConnection({ iceServers: [] }));
  const options = { negotiated: true, id: 0, ordered: false, maxRetransmits: 0 };
  const channels = connections.map((connection) => connection.createDataChannel('session', options));
  const describe = async (connection) => {
    const found = new Promise((resolve) =>
      connection.addEventListener('icecandidate', ({ candidate }) => {
        if (candidate?.address === '127.0.0.1' && candidate.protocol === 'udp') resolve(candidate);
      }),
    );
    await connection.setLocalDescription();
    const { type, sdp } = connection.localDescription;
    return { description: { type, sdp: sdp.replace(/^a=candidate.*\r\n/gm, '') }, candidate: await found };
  };
  const connect = async () => {
    for (const side of [0, 1]) {
      const { description, candidate } = await describe(connections[side]);
      await connections[1 - side].setRemoteDescription(description);
      await connections[1 - side].addIceCandidate(candidate);
    }
  };
  const result = await playPair(async (host) => {
    const [far, near] = channels.map(dataChannelTransport);
    host.accept(far);
    await connect();
    return near;
  });
  const reports = [...(await connections[0].getStats()).values()];
  const addresses = reports.flatMap(({ type, address }) => (type === 'remote-candidate' ? address : []));
  return { result, addresses };
}

/** Both sessions are in this page, and the server passes the messages between them. */
const playOverWebSocket = (url) =>
  playPair((host) => {
    host.accept(webSocketTransport(new WebSocket(url)));
    return webSocketTransport(new WebSocket(url));
  });

Object.assign(globalThis, { playOverWebRtc, playOverWebSocket });
