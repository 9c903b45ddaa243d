# Everyday words and an example for each entry of ../anomaly.yaml. All of it is model-labelled.
# `called` is what people call the hazard, the likeliest first; `shown_by` is what shows it.
# `like` takes in the words of those entries of stereo.yaml.
0: # No light
  example: After closing time the yard is black, and anyone could cross it unseen.
  like: [0, 1123]
5: # Hard shadows
  example: In the evening sun each walker drags a long shadow that looks like a second person.
  like: [5, 673]
  called: moving shadow
15: # Lights switch on or off
  example: Someone switches on the hall light, and every pixel changes at once.
  called: lights on, lights off, light switch, lamp turns on, lamp goes out, switching, lighting
    change
  shown_by: motion sensor light, security light, power cut, street lights come on, timer,
    floodlight, blackout
38: # Moving light
  example: The headlights of a turning car sweep across a wall.
  like: [142]
  called: sweeping light, moving beam, roaming light, travelling light
  shown_by: headlights, passing headlights, lighthouse, laser pointer
45: # Light source in view
  example: Every evening the sun shines straight into the camera above the gate.
  like: [45, 922, 1059, 482]
129: # Flicker
  example: The blue light of an ambulance makes the whole street pulse.
  called: flickering, flashing, blinking, strobe, pulsing, periodic brightness, banding
  shown_by: fluorescent tube, LED, mains hum, beacon, siren, police lights, emergency lights, hazard
    lights, neon sign, television glow, faulty lamp, indicator
136: # Sudden change of light
  example: The car leaves a tunnel, and the picture goes from dark to white.
  like: [126]
  called: abrupt lighting change, sudden brightness, suddenly dark, flash, illumination change
  shown_by: lightning, camera flash, door opens, sun comes out, explosion, curtains opened
138: # Slow change of light
  example: The video begins in daylight and ends at dusk.
  called: gradual lighting change, day to night, time of day, drift, getting dark, fading light,
    illumination change
  shown_by: dusk, dawn, sunset, sunrise, twilight, evening, passing clouds, overcast, seasons,
    weather change
183: # Fog or haze
  example: In morning fog, people at the far end of the platform are faint shapes.
  like: [183, 208, 200]
245: # Dense particles
  example: Falling snow puts movement into every part of the picture.
  like: [245, 244, 271]
283: # Object out of place
  example: A person walks across the lawn, where nobody usually goes.
  called: wrong place, trespassing, intruder, restricted area, out of context, forbidden zone,
    misplaced, off the path, intrusion
  shown_by: walking on the grass, jaywalking, person on the tracks, car on the pavement, cyclist on
    the footpath, climbing a fence, illegal parking, pedestrian on the motorway, break-in, burglar
291: # Swaying background
  example: A tree in the wind keeps one corner of the picture moving.
  called: moving background, dynamic background, waving, wind, fluttering, rustling, rippling,
    periodic motion
  shown_by: trees, leaves, branches, foliage, bushes, flag, banner, water, waves, fountain, curtain,
    grass, escalator, fan, reeds, river, screen
293: # Erratic motion
  example: A walker suddenly stops, turns round and runs.
  called: sudden movement, abrupt, jerky, sudden stop, swerving, zigzag, change of direction,
    unpredictable
  shown_by: hard braking, U-turn, falling, fall, stumble, tripping, jumping, fight, punch, crash,
    accident, collision, skid, drunk, throwing, pushing, collapse
294: # Very close object
  example: Someone walks right under the camera, and their head fills the picture.
  like: [294, 266]
299: # Distant activity
  example: A scuffle at the far end of the car park changes a dozen pixels.
  like: [299]
305: # Fast object
  example: A motorbike crosses the picture in three frames.
  like: [305]
  called: running, sprinting, too fast
  shown_by: chase, skater
308: # Slow or still object
  example: A suitcase has stood on the platform so long that it seems part of it.
  called: stationary, static object, motionless, standing still, slow moving, not moving, abandoned,
    loitering, stopped, idle
  shown_by: left luggage, abandoned bag, unattended suitcase, parked car, broken-down car, sleeping
    person, lying person, waiting, crawling, creeping, parcel
310: # Large object
  example: A lorry drives down a path that normally sees only walkers.
  called: big vehicle, oversized, huge, giant, bulky, unusually big
  shown_by: lorry, truck, bus, van, crane, wide load, tractor, excavator, fire engine, ladder,
    carrying furniture
316: # Small telling detail
  example: A skater looks like any walker, but for the board under their feet.
  called: small object, tiny detail, subtle, small item, hard to notice, handheld object, thin
  shown_by: skateboard, roller skates, scooter, knife, gun, weapon, phone, cigarette, wallet,
    pickpocket, shoplifting, theft, stealing, spray can, littering
321: # Object entering or leaving
  example: Half a bicycle shows at the edge of the picture.
  like: [322]
  called: entering, leaving, coming into view, walking out, appears, disappears
383: # Unusual shape
  example: A person with an open umbrella has an outline that the camera has never seen.
  called: odd shape, strange outline, unusual pose, odd posture, atypical, weird
  shown_by: umbrella, costume, fancy dress, mascot, crouching, bending, lying down, carrying a box,
    backpack, wheelchair, pram, stroller, crutches, piggyback, dancing, cargo bike
466: # Object like its background
  example: A person in grey walks along a grey wall.
  like: [466, 476]
478: # Mirror surface
  example: A glass front mirrors people who walk on the other side of the street.
  like: [478, 698, 705]
536: # Empty scene
  example: At four in the morning nothing in the station moves.
  called: empty, nobody there, deserted, no activity, no motion, static scene, quiet, nothing
    happens, no people
  shown_by: after hours, empty street, empty room, empty car park, closed shop, night shift
538: # Crowd
  example: After a match, the square is packed from wall to wall.
  called: crowded, many people, busy, packed, congestion, dense, throng, lots of pedestrians,
    clutter
  shown_by: rush hour, traffic jam, queue, festival, concert, protest, demonstration, parade,
    market, stadium, heavy traffic, gathering
552: # Unfamiliar object
  example: A golf cart appears on a path where the camera has only ever seen people.
  called: unknown object, novel, never seen, new object, out of distribution, OOD, unexpected
    object, strange thing, animal
  shown_by: golf cart, dog, cat, deer, horse, bird, wildlife, drone, robot, balloon, trolley,
    bicycle, debris, forklift
563: # Sudden surge
  example: A train arrives, and the empty platform fills within seconds.
  called: rush, influx, stampede, panic, everyone runs, dispersal, scattering, sudden crowd,
    evacuation
  shown_by: train arrives, doors open, school ends, fire alarm, lights turn green, flash mob,
    fleeing, shift change
593: # Disorderly movement
  example: On a busy square, people cross in every direction.
  called: chaotic, criss-cross, random directions, no flow, milling about, wandering, wrong way,
    against the flow, disorder
  shown_by: scramble crossing, junction, intersection, plaza, playground, concourse, riot, brawl,
    roundabout, children playing
608: # Large occlusions
  example: A theft takes place behind a parked van.
  like: [608, 551, 622]
822: # View blocked
  example: A spider's web, or the camera's own bracket, hides one corner.
  like: [822]
  called: tampering, covered camera, lens covered
  shown_by: cobweb, spider web, spray paint, branch in front, sticker
844: # Zoom
  example: An operator zooms in on one person, and everything seems to rush outwards.
  called: zooming, zoom in, zoom out, focal length change, magnification, field of view change
  shown_by: PTZ camera, operator, digital zoom, close-up
869: # Camera shake
  example: Wind rocks the camera's pole, and the whole picture trembles.
  called: shaky, vibration, jitter, wobble, jolt, unsteady, trembling, bouncing
  shown_by: wind, swaying pole, handheld, body camera, bumpy road, pothole, earthquake, dashcam,
    knocked camera, drone
876: # Fast pan or turn
  example: The camera swings round to another door, and the whole scene slides past.
  called: panning, tilting, camera turns, rotation, swivel, camera moves, whip pan
  shown_by: PTZ camera, patrol, cornering, sharp turn, drone yaw, head turn, roundabout
904: # Fast camera motion
  example: A dashboard camera at speed smears the roadside.
  like: [904]
  shown_by: dashcam
927: # Wipers
  example: A wiper crosses the picture once a second.
  called: wiper, windscreen wiper, windshield wiper, wiper blade, wiping
  shown_by: rain, washer, dashcam, windscreen, windshield
938: # Drops on the glass
  example: Raindrops on the camera's dome blur the entrance.
  like: [938, 916, 926]
1029: # Focus hunting
  example: The picture goes soft and sharp again as the camera seeks its focus.
  like: [1016]
  called: autofocus, focus breathing, refocusing, focus drift, pumping
1141: # Exposure jumps
  example: A white van drives in, and the camera darkens the whole picture.
  called: auto exposure, brightness jump, gain change, exposure change, overexposed, underexposed,
    too bright, pumping brightness, auto iris
  shown_by: day night switch, infrared mode, night mode, AGC, white balance jump, white van
1158: # Low resolution
  example: Each person is ten pixels tall, so a wave and a punch look alike.
  like: [1158]
1213: # Broken frame
  example: A transmission fault turns half of one frame green.
  called: corrupted, glitch, garbled, torn, tearing, blank frame, black frame, signal loss, no
    signal, decoding error
  shown_by: packet loss, green screen, grey frame, bad cable, transmission error, test pattern,
    dropout
1217: # Sensor noise
  example: At night the whole picture crawls with grain.
  like: [1217, 1166]
1236: # Varying quality
  example: When the network is busy, the picture turns to blocks for a few seconds.
  like: [1253]
  called: quality drops, variable bitrate, bandwidth, keyframe pulse
  shown_by: buffering, Wi-Fi, network congestion
1252: # Low frame rate
  example: At two frames a second, a walker jumps from place to place.
  called: dropped frames, choppy, stutter, lag, jerky video, frozen, freeze, skipped frames, low
    fps, repeated frames, judder
  shown_by: time-lapse, slow network, duplicate frames, slideshow, buffering
