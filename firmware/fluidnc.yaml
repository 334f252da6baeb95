# FluidNC 4.0 on an MKS DLC32 V2.1. Upload it as config.yaml and restart the board.
# One unknown key locks the board in Alarm, and a comment must have a line to itself.
board: MKS-DLC32 V2.1
name: physiclaw

kinematics:
  CoreXY:

stepping:
  engine: I2S_STATIC
  # The motors go slack after a move, so that the tip can be placed by hand.
  idle_ms: 250
  pulse_us: 4
  dir_delay_us: 1

i2so:
  bck_pin: gpio.16
  data_pin: gpio.21
  ws_pin: gpio.17

axes:
  shared_stepper_disable_pin: I2SO.0
  x:
    steps_per_mm: 80
    max_rate_mm_per_min: 10000
    acceleration_mm_per_sec2: 1000
    max_travel_mm: 200
    # With no homing the board cannot know its limits. The host enforces them.
    soft_limits: false
    motor0:
      standard_stepper:
        step_pin: I2SO.1
        direction_pin: I2SO.2:low
  y:
    steps_per_mm: 80
    max_rate_mm_per_min: 10000
    acceleration_mm_per_sec2: 1000
    max_travel_mm: 200
    soft_limits: false
    motor0:
      standard_stepper:
        step_pin: I2SO.5
        direction_pin: I2SO.6:low

start:
  must_home: false

# The solenoid. A Laser section would not fire it at rest.
PWM:
  output_pin: gpio.32
  pwm_hz: 1000
  speed_map: 0=0% 1000=100%
  # Without this, M5 answers ok and leaves the coil on.
  s0_with_disable: true
  off_on_alarm: true
